"""Where someone stands with each quiz."""

from collections.abc import Sequence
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
from courselight.services.quizzes.timing import terms_with
from courselight.services.site import Site
from courselight.store.tables.questions import Question, Topic
from courselight.store.tables.quizzes import Attempt, Extension, Quiz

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
            _standings(site, session, viewer, list_quizzes(session, viewer)),
            practice_settings(session, viewer.course.id).competition,
        )


def standing_with(site: Site, viewer: Viewer, key: str) -> Standing:
    close_own_overdue(site, viewer)
    with site.database.read() as session:
        return _standings(site, session, viewer, [find_quiz(session, viewer, key)])[0]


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


def _standings(
    site: Site, session: Session, viewer: Viewer, quizzes: Sequence[Quiz]
) -> list[Standing]:
    ids = [quiz.id for quiz in quizzes]
    made = session.scalars(own_attempts(viewer).where(Attempt.quiz_id.in_(ids))).all()
    given = session.scalars(select(Extension).filter_by(person_id=viewer.person_id))
    extensions = {extension.quiz_id: extension for extension in given}

    def standing(quiz: Quiz) -> Standing:
        attempts = [attempt for attempt in made if attempt.quiz_id == quiz.id]
        terms = terms_with(extensions.get(quiz.id), viewer, quiz)
        past = _past(attempts, scored=released_to(site, viewer, quiz).score)
        barrier = terms.barrier(site.now(), len(attempts))
        return Standing(quiz, terms, barrier, _running_id(attempts), past)

    return [standing(quiz) for quiz in quizzes]


def _running_id(attempts: list[Attempt]) -> int | None:
    return next((attempt.id for attempt in attempts if attempt.closed_at is None), None)


def _past(attempts: list[Attempt], *, scored: bool) -> list[Past]:
    return [
        Past(attempt.id, attempt.closed_at, attempt.share if scored else None)
        for attempt in attempts
        if attempt.closed_at
    ]
