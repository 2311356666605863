"""Where someone stands with each quiz."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from courselight.practice.quizzes.modes import Mode
from courselight.practice.quizzes.terms import Barrier, Terms
from courselight.services.access import Viewer
from courselight.services.practice.settings import practice_settings
from courselight.services.questions.bank import usable_questions
from courselight.services.quizzes.attempts import own_attempts
from courselight.services.quizzes.catalogue import find_quiz, list_quizzes
from courselight.services.quizzes.closing import close_own_overdue
from courselight.services.quizzes.outcomes import released_to
from courselight.services.quizzes.timing import terms_for
from courselight.services.site import Site
from courselight.store.tables.questions import Question, Topic
from courselight.store.tables.quizzes import Attempt, Quiz

_RECENT_SELF_TESTS = 5


@dataclass(frozen=True)
class Past:
    id: int
    closed_at: datetime
    share: float | None  # None while it is withheld


@dataclass(frozen=True)
class Standing:
    quiz: Quiz
    terms: Terms
    barrier: Barrier | None  # to a new attempt
    running_id: int | None
    past: list[Past]

    @property
    def best(self) -> float | None:
        return max((one.share for one in self.past if one.share is not None), default=None)


@dataclass(frozen=True)
class TopicOnOffer:
    key: str
    title: str
    count: int


@dataclass(frozen=True)
class SelfTests:
    topics: list[TopicOnOffer]
    running_id: int | None
    past: list[Past]  # latest first


@dataclass(frozen=True)
class Overview:
    standings: list[Standing]
    competition: bool


def overview(site: Site, viewer: Viewer) -> Overview:
    close_own_overdue(site, viewer)
    with site.database.read() as session:
        return Overview(
            [_standing(site, session, viewer, quiz) for quiz in list_quizzes(session, viewer)],
            practice_settings(session, viewer.course.id).competition,
        )


def standing_with(site: Site, viewer: Viewer, key: str) -> Standing:
    close_own_overdue(site, viewer)
    with site.database.read() as session:
        return _standing(site, session, viewer, find_quiz(session, viewer, key))


def self_tests(site: Site, viewer: Viewer) -> SelfTests:
    own = own_attempts(viewer).filter_by(mode=Mode.SELF_TEST).order_by(None)
    with site.database.read() as session:
        topics = session.execute(
            select(Topic.key, Topic.title, func.count())
            .join(Question)
            .where(usable_questions(viewer.course.id, site.now()))
            .group_by(Topic.id)
            .order_by(Topic.id)
        )
        on_offer = [TopicOnOffer(*topic) for topic in topics]
        recent = list(session.scalars(own.order_by(Attempt.id.desc()).limit(_RECENT_SELF_TESTS)))
    return SelfTests(on_offer, _running_id(recent), _past(recent, scored=True))


def _standing(site: Site, session: Session, viewer: Viewer, quiz: Quiz) -> Standing:
    attempts = list(session.scalars(own_attempts(viewer).filter_by(quiz_id=quiz.id)))
    terms = terms_for(session, viewer, quiz)
    past = _past(attempts, scored=released_to(site, viewer, quiz).score)
    barrier = terms.barrier(site.now(), len(attempts))
    return Standing(quiz, terms, barrier, _running_id(attempts), past)


def _running_id(attempts: list[Attempt]) -> int | None:
    return next((attempt.id for attempt in attempts if attempt.closed_at is None), None)


def _past(attempts: list[Attempt], *, scored: bool) -> list[Past]:
    return [
        Past(attempt.id, attempt.closed_at, attempt.share if scored else None)
        for attempt in attempts
        if attempt.closed_at
    ]
