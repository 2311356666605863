"""Reading attempts and their questions."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from courselight.errors import NotFoundError
from courselight.i18n import _
from courselight.practice.questions.content import read_content
from courselight.practice.quizzes.modes import Mode
from courselight.practice.quizzes.showing import Showing
from courselight.services.access import Viewer
from courselight.services.practice.memories import lock_student
from courselight.services.questions.bank import usable_questions
from courselight.services.quizzes.pause import refuse_during_exam
from courselight.services.quizzes.timing import is_trying_out
from courselight.services.site import Site
from courselight.store.tables.questions import Question, QuestionVersion, Topic
from courselight.store.tables.quizzes import Attempt, AttemptQuestion


@dataclass(frozen=True)
class Item:
    """Holds the right answer, so it never goes to a template."""

    row: AttemptQuestion
    showing: Showing
    topic_key: str
    topic_title: str
    materials: list[dict[str, Any]]


def own_attempts(viewer: Viewer) -> Select[Attempt]:
    """Trials and real attempts stay apart, for someone whose role changes."""
    whose = {"course_id": viewer.course.id, "person_id": viewer.person_id}
    return select(Attempt).filter_by(**whose, trial=is_trying_out(viewer)).order_by(Attempt.id)


def own_attempt(
    site: Site, session: Session, viewer: Viewer, attempt_id: int, *, lock: bool = False
) -> Attempt:
    wanted = own_attempts(viewer).filter_by(id=attempt_id)
    if lock:
        lock_student(session.connection(), viewer.person_id)
    attempt = session.scalar(wanted.with_for_update() if lock else wanted)
    if attempt is None:
        raise NotFoundError(_("There is no such attempt among yours."))
    if attempt.mode is not Mode.EXAM:
        refuse_during_exam(session, viewer, site.now())
    return attempt


def items_of(session: Session, attempt: Attempt, position: int | None = None) -> list[Item]:
    wanted = (
        select(
            AttemptQuestion,
            QuestionVersion.content,
            Topic.key,
            Topic.title,
            Question.materials,
        )
        .join(QuestionVersion, QuestionVersion.id == AttemptQuestion.version_id)
        .join(Question, Question.id == QuestionVersion.question_id)
        .join(Topic, Topic.id == Question.topic_id)
        .where(AttemptQuestion.attempt_id == attempt.id)
        .order_by(AttemptQuestion.position)
    )
    if position is not None:
        wanted = wanted.where(AttemptQuestion.position == position)
    return [
        Item(row, Showing(read_content(content), attempt.seed, row.position), key, title, links)
        for row, content, key, title, links in session.execute(wanted)
    ]


def withdrawn(session: Session, attempt: Attempt, now: datetime) -> set[int]:
    """The positions whose questions have since left practice, perhaps to be asked in an exam."""
    if attempt.mode is Mode.EXAM:
        return set()
    positions = select(AttemptQuestion.position).filter_by(attempt_id=attempt.id)
    gone = ~usable_questions(attempt.course_id, now)
    return set(session.scalars(positions.join(QuestionVersion).join(Question).where(gone)))


def item_at(session: Session, attempt: Attempt, position: int) -> Item:
    if items := items_of(session, attempt, position):
        return items[0]
    raise NotFoundError(_("There is no such question in this attempt."))
