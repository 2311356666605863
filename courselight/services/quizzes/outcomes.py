"""How one attempt went, as far as the reader may know."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sqlalchemy.orm import Session

from courselight.practice.quizzes.modes import Mode
from courselight.services.access import Viewer
from courselight.services.quizzes.attempts import (
    Item,
    items_of,
    own_attempt,
    own_attempts,
    withdrawn,
)
from courselight.services.quizzes.catalogue import sees_unreleased
from courselight.services.quizzes.closing import close_own_overdue
from courselight.services.quizzes.disclosure import EVERYTHING, Released, released
from courselight.services.quizzes.presenting import Reviewed, reviewed
from courselight.services.quizzes.turns import close_if_spent
from courselight.services.site import Site
from courselight.store.tables.quizzes import Attempt, Quiz


@dataclass(frozen=True)
class TopicMarks:
    key: str
    title: str
    marks: float
    length: int


@dataclass(frozen=True)
class Outcome:
    """What is withheld is absent, not merely hidden by the page."""

    answered: int
    marks: float | None
    topics: list[TopicMarks]  # weakest first
    questions: list[Reviewed]


def open_attempt(site: Site, viewer: Viewer, attempt_id: int) -> tuple[Attempt, Quiz | None]:
    close_own_overdue(site, viewer)
    close_if_spent(site, viewer, attempt_id)
    with site.database.read() as session:
        attempt = own_attempt(site, session, viewer, attempt_id)
        return attempt, session.get(Quiz, attempt.quiz_id) if attempt.quiz_id else None


def own_outcome(site: Site, viewer: Viewer, attempt: Attempt, quiz: Quiz | None) -> Outcome:
    with site.database.read() as session:
        shown = released_to(site, viewer, quiz) if quiz else EVERYTHING
        running = own_attempts(viewer).filter_by(mode=Mode.EXAM, closed_at=None)
        if attempt.mode is Mode.EXAM and session.scalar(running):
            shown = Released(shown.score, answers=False)  # they might be that exam's answers too
        return outcome_of(site, session, attempt, shown, withdrawn(session, attempt, site.now()))


def released_to(site: Site, viewer: Viewer, quiz: Quiz) -> Released:
    return EVERYTHING if sees_unreleased(viewer) else released(quiz, site.now())


def outcome_of(
    site: Site, session: Session, attempt: Attempt, shown: Released, left_out: Collection[int] = ()
) -> Outcome:
    items = items_of(session, attempt)
    told = [item for item in items if item.row.position not in left_out]
    in_detail = told if shown.answers and attempt.closed_at else []
    return Outcome(
        answered=sum(bool(item.row.response) for item in items),
        marks=attempt.marks if shown.score else None,
        topics=_by_topic(in_detail),  # a topic with one question would tell that question's mark
        questions=[reviewed(site, attempt.course_id, item) for item in in_detail],
    )


def _by_topic(items: Sequence[Item]) -> list[TopicMarks]:
    scores: dict[tuple[str, str], list[float]] = {}
    for item in items:
        scores.setdefault((item.topic_key, item.topic_title), []).append(item.row.score or 0)
    topics = [TopicMarks(*topic, sum(own), len(own)) for topic, own in scores.items()]
    return sorted(topics, key=lambda topic: topic.marks / topic.length)
