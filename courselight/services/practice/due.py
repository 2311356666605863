"""Which of a student's questions are up for a repeat."""

from datetime import datetime, timedelta, tzinfo

from sqlalchemy import ColumnElement, case, or_, true

from courselight.practice.repetition import end_of_day, start_of_day
from courselight.practice.strategies import Strategy
from courselight.services.practice.settings import ExamDay, PracticeSettings
from courselight.store.tables.practice import Memory
from courselight.store.tables.questions import Question

FINAL_WEEK = timedelta(days=7)


def is_due(now: datetime, zone: tzinfo, settings: PracticeSettings) -> ColumnElement[bool]:
    """On `Memory` and `Question`. A miss rests to the minute; the rest is due from midnight.

    In an exam's final week, so is whatever it covers that has not been asked in that week.
    """
    if settings.strategy is Strategy.UTILITY:  # it ranks, and has no dates
        ready = [Memory.answered_at < start_of_day(now, zone)]
    else:
        ready = [Memory.due_at <= end_of_day(now, zone)]
        for exam in settings.exams:
            opening = start_of_day(exam.moment(zone) - FINAL_WEEK, zone)
            if opening <= now <= end_of_day(exam.moment(zone), zone):
                ready.append(in_exam(exam) & (Memory.answered_at < opening))
    return case((Memory.missed, Memory.due_at <= now), else_=or_(*ready))


def in_exam(exam: ExamDay) -> ColumnElement[bool]:
    return true() if exam.topic_ids is None else Question.topic_id.in_(exam.topic_ids)
