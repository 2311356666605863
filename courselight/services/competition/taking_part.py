"""Joining, leaving and playing a round."""

from random import SystemRandom

from sqlalchemy import ColumnElement, delete, select
from sqlalchemy.orm import Session

from courselight.errors import InputError
from courselight.i18n import _
from courselight.practice.quizzes.modes import Mode
from courselight.practice.quizzes.nicknames import draw_nickname
from courselight.services.access import Viewer
from courselight.services.practice.settings import practice_settings
from courselight.services.questions.bank import usable_questions
from courselight.services.quizzes.attempts import own_attempts
from courselight.services.quizzes.catalogue import drawn_evenly
from courselight.services.quizzes.starting import begin, find_running
from courselight.services.site import Site
from courselight.store.tables.competition import Competitor
from courselight.store.tables.questions import Question, QuestionVersion
from courselight.store.tables.quizzes import Attempt, AttemptQuestion
from courselight.store.upsert import add_missing

ROUND_LENGTH = 10
_NICKNAME_DRAWS = 100


def join(site: Site, viewer: Viewer) -> None:
    with site.database.write() as session:
        _require_running(session, viewer)
        for _draw in range(_NICKNAME_DRAWS):
            nickname = draw_nickname(SystemRandom())
            add_missing(session, Competitor, [{**_whose(viewer), "nickname": nickname}])
            if nickname_of(session, viewer):
                return
        raise InputError(_("The competition is full."))


def leave(site: Site, viewer: Viewer) -> None:
    """Their rounds stay, so that joining again gives no question a second chance."""
    with site.database.write() as session:
        session.execute(delete(Competitor).filter_by(**_whose(viewer)))


def start_round(site: Site, viewer: Viewer) -> int:
    """The attempt's id. A round that was left half way goes on, so none can be thrown back."""
    with site.database.write() as session:
        _require_running(session, viewer)
        if not nickname_of(session, viewer):
            raise InputError(_("Join the competition first."))
        if running := find_running(session, viewer, Mode.COMPETITION):
            return running
        questions = drawn_evenly(session, unplayed(site, viewer), ROUND_LENGTH)
        return begin(session, viewer, Mode.COMPETITION, questions, site.now()).id


def unplayed(site: Site, viewer: Viewer) -> ColumnElement[bool]:
    """A question comes once, in whichever version, so repeating it can earn nothing."""
    rounds = own_attempts(viewer).filter_by(mode=Mode.COMPETITION).with_only_columns(Attempt.id)
    played = select(QuestionVersion.question_id).join(AttemptQuestion)
    played = played.where(AttemptQuestion.attempt_id.in_(rounds)).correlate(None)
    return usable_questions(viewer.course.id, site.now()) & Question.id.not_in(played)


def nickname_of(session: Session, viewer: Viewer) -> str | None:
    return session.scalar(select(Competitor.nickname).filter_by(**_whose(viewer)))


def _whose(viewer: Viewer) -> dict[str, int]:
    return {"course_id": viewer.course.id, "person_id": viewer.person_id}


def _require_running(session: Session, viewer: Viewer) -> None:
    if not practice_settings(session, viewer.course.id).competition:
        raise InputError(_("This course has no competition."))
