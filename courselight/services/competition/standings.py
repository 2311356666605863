"""The table of nicknames and points. Nobody, staff included, is told who is behind a nickname."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from courselight.practice.quizzes.modes import Mode
from courselight.services.access import SMALLEST_GROUP, Viewer, current_students
from courselight.services.competition.taking_part import nickname_of, unplayed
from courselight.services.practice.settings import practice_settings
from courselight.services.quizzes.attempts import own_attempts
from courselight.services.quizzes.timing import is_trying_out
from courselight.services.site import Site
from courselight.store.tables.competition import Competitor
from courselight.store.tables.courses import Membership
from courselight.store.tables.questions import Question
from courselight.store.tables.quizzes import Attempt, AttemptQuestion

POINTS = 10  # for a fully right answer
LEADERS = 10


@dataclass(frozen=True)
class Place:
    rank: int  # shared by equal points
    nickname: str
    points: int
    own: bool


@dataclass(frozen=True)
class Standings:
    nickname: str | None  # None for someone who has not joined
    points: int
    unplayed: int
    in_round: bool
    places: list[Place]  # the leaders and the viewer; none while too few take part


def standings(site: Site, viewer: Viewer) -> Standings | None:
    """None unless the instructor allows a competition."""
    with site.database.read() as session:
        if not practice_settings(session, viewer.course.id).competition:
            return None
        own = (Attempt.person_id == viewer.person_id) & (Attempt.trial == is_trying_out(viewer))
        left = select(func.count(Question.id)).where(unplayed(site, viewer))
        running = own_attempts(viewer).filter_by(mode=Mode.COMPETITION, closed_at=None)
        return Standings(
            nickname=nickname_of(session, viewer),
            points=_points(session, viewer, own).get(viewer.person_id, 0),
            unplayed=session.execute(left).scalar_one(),
            in_round=session.scalar(running) is not None,
            places=_places(session, viewer),
        )


def _places(session: Session, viewer: Viewer) -> list[Place]:
    students = select(Membership.person_id).where(current_students(viewer.course.id))
    joined = select(Competitor).filter_by(course_id=viewer.course.id)
    competitors = session.scalars(joined.where(Competitor.person_id.in_(students))).all()
    if len(competitors) < SMALLEST_GROUP:
        return []
    points = _points(session, viewer, ~Attempt.trial)
    # Ties go by nickname, as any other order could say who joined when.
    ranked = sorted((-points.get(one.person_id, 0), one.nickname, one) for one in competitors)
    ranks: dict[int, int] = {}
    places = []
    for line, (negated, nickname, competitor) in enumerate(ranked, start=1):
        own = competitor.person_id == viewer.person_id
        rank = ranks.setdefault(negated, line)
        if line <= LEADERS or own:
            places.append(Place(rank, nickname, -negated, own))
    return places


def _points(session: Session, viewer: Viewer, among: ColumnElement[bool]) -> dict[int, int]:
    earned = session.execute(
        select(Attempt.person_id, func.sum(AttemptQuestion.score))
        .join(AttemptQuestion)
        .where(Attempt.course_id == viewer.course.id, Attempt.mode == Mode.COMPETITION, among)
        .group_by(Attempt.person_id)
    )
    return {person_id: round(POINTS * (marks or 0)) for person_id, marks in earned}
