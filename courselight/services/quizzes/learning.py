"""Letting practice learn from answers whose marks the student may know. Never from an exam's."""

from collections.abc import Iterable

from sqlalchemy.orm import Session

from courselight.services.access import Viewer
from courselight.services.practice.recording import GivenAnswer, record_answers
from courselight.services.quizzes.attempts import Item
from courselight.services.site import Site


def learn_from(site: Site, session: Session, viewer: Viewer, items: Iterable[Item]) -> None:
    rows = (item.row for item in items)
    answers = [GivenAnswer(row.version_id, row.response, row.score or 0) for row in rows]
    record_answers(
        session, viewer.course.id, viewer.person_id, answers, counts=viewer.counts, now=site.now()
    )
