"""Looking through a class's first answers for questions that seem faulty."""

import json
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import ColumnElement, Text, case, func, select
from sqlalchemy.orm import Session

from courselight.analytics.item_quality import FirstAnswer, suspects
from courselight.practice.markdown import to_line
from courselight.practice.questions.choices import OneOf, SomeOf
from courselight.practice.questions.content import read_content
from courselight.services.access import analysed_students
from courselight.services.insights.log import counted_answers
from courselight.services.insights.reports import Doubt
from courselight.store.tables.practice import Answer, PracticeSession
from courselight.store.tables.questions import IS_CURRENT_VERSION, Question, QuestionVersion

_LONGEST_RIVAL = 120


class Findings(NamedTuple):
    doubts: list[Doubt]
    judged: int


def first_answers(
    session: Session, course_id: int, questions: ColumnElement[bool]
) -> list[FirstAnswer]:
    """To current versions only, so that a mended question starts afresh."""
    current = select(QuestionVersion.id).join(Question, IS_CURRENT_VERSION).where(questions)
    versions = set(session.scalars(current))
    firsts = counted_answers(analysed_students(course_id), func.min(Answer.id)).group_by(
        PracticeSession.person_id, Answer.version_id
    )
    wrong_response = case((Answer.score < 1, Answer.response.cast(Text)))
    rows = session.connection().execute(
        select(PracticeSession.person_id, Answer.version_id, Answer.score, wrong_response)
        .join_from(Answer, PracticeSession)
        .where(Answer.id.in_(firsts.correlate(None)))
    )
    return [
        FirstAnswer(person, version, score, None if response in (None, "{}") else response.lower())
        for person, version, score, response in rows
        if version in versions
    ]


def find_doubts(session: Session, answers: list[FirstAnswer], people: Collection[int]) -> Findings:
    found, judged = suspects([answer for answer in answers if answer.person in people])
    doubts = [
        Doubt(
            version_id=one.question,
            signs=one.signs,
            answers=one.answers,
            right=one.right,
            rival=_in_words(session, one.question, str(one.rival)) if one.rival else None,
            rival_count=one.rival_count,
        )
        for one in found
    ]
    return Findings(doubts, len(judged))


def _in_words(session: Session, version_id: int, stored_response: str) -> str | None:
    response = json.loads(stored_response)
    content = read_content(session.get_one(QuestionVersion, version_id).content)
    if isinstance(content, OneOf | SomeOf):
        chosen = response.get("options") or [response["option"]]
        words = " + ".join(to_line(content.options[index].text) for index in chosen)
    else:
        words = response.get("text", "")
    return words[:_LONGEST_RIVAL] or None
