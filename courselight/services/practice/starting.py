"""Starting a session, or finding the one that is under way."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, Connection, bindparam, func, insert, select

from courselight.practice.planning import Aim
from courselight.services.access import Viewer
from courselight.services.practice.choosing import choose_questions
from courselight.services.practice.memories import lock_student
from courselight.services.practice.new_questions import is_newcomer
from courselight.services.questions.bank import usable_questions
from courselight.services.site import Site
from courselight.store.tables.practice import Answer, PracticeSession, PracticeStep
from courselight.store.tables.questions import IS_CURRENT_VERSION, Question, QuestionVersion, Topic

RESUME_WITHIN = timedelta(hours=12)  # after that, a fresh plan serves better than the old one

_STILL_TO_ASK = (
    select(PracticeStep.position)
    .join(QuestionVersion)
    .join(Question)
    .outerjoin(
        Answer,
        (Answer.session_id == PracticeStep.session_id) & (Answer.position == PracticeStep.position),
    )
    .where(PracticeStep.session_id == PracticeSession.id, Answer.id.is_(None))
    .where(usable_questions(bindparam("course"), bindparam("now")))
)
_LATEST = (
    select(
        PracticeSession.id,
        PracticeSession.topic_key,
        PracticeSession.aim,
        PracticeSession.length,
        select(func.count()).where(Answer.session_id == PracticeSession.id).scalar_subquery(),
        PracticeSession.started_at,
        _STILL_TO_ASK.exists().label("unfinished"),
    )
    .filter_by(person_id=bindparam("person"), course_id=bindparam("course"))
    .where(PracticeSession.aim != Aim.ELSEWHERE)
    .order_by(PracticeSession.id.desc())
    .limit(1)
)


@dataclass(frozen=True)
class OpenSession:
    id: int
    topic_key: str | None
    aim: Aim
    length: int
    answered: int
    started_at: datetime


def find_open_session(connection: Connection, viewer: Viewer, now: datetime) -> OpenSession | None:
    whose = {"person": viewer.person_id, "course": viewer.course.id, "now": now}
    if row := connection.execute(_LATEST, whose).first():
        latest = OpenSession(*row[:-1])
        if row.unfinished and now - latest.started_at < RESUME_WITHIN:
            return latest
    return None


def start_session(
    site: Site,
    viewer: Viewer,
    aim: Aim = Aim.DUE,
    topic_key: str | None = None,
    among_session: int | None = None,
) -> int | None:
    """The session's id, or None if there is nothing to ask. A second tap finds the same session.

    An unknown `topic_key` means all topics. `among_session` keeps to an earlier one's questions.
    """
    now = site.now()
    with site.database.read() as session:
        connection = session.connection()
        scope = usable_questions(viewer.course.id, now)
        if topic_id := _topic_id(connection, viewer, topic_key):
            scope &= Question.topic_id == topic_id
        else:
            topic_key = None
        if among_session is not None:
            scope &= _asked_in(among_session, viewer)
        newcomer = is_newcomer(connection, viewer)
        questions = choose_questions(session, viewer, aim, scope, now, newcomer)
        versions = _current_versions(connection, questions)
    with site.database.write() as session:
        connection = session.connection()
        lock_student(connection, viewer.person_id)
        under_way = find_open_session(connection, viewer, now)
        if under_way and (under_way.aim, under_way.topic_key) == (aim, topic_key):
            return under_way.id
        kind = {"aim": aim, "topic_key": topic_key, "newcomer": newcomer}
        return _store(connection, viewer, kind, versions, now) if versions else None


def _topic_id(connection: Connection, viewer: Viewer, key: str | None) -> int | None:
    if key is None:
        return None
    return connection.scalar(select(Topic.id).filter_by(course_id=viewer.course.id, key=key))


def _asked_in(session_id: int, viewer: Viewer) -> ColumnElement[bool]:
    return Question.id.in_(
        select(QuestionVersion.question_id)
        .join(PracticeStep)
        .join(PracticeSession)
        .where(PracticeSession.id == session_id, PracticeSession.person_id == viewer.person_id)
    )


def _current_versions(connection: Connection, questions: list[int]) -> list[int]:
    current = select(Question.id, QuestionVersion.id).join(QuestionVersion, IS_CURRENT_VERSION)
    versions = dict(connection.execute(current.where(Question.id.in_(questions))).all())
    return [versions[question] for question in questions]


def _store(
    connection: Connection,
    viewer: Viewer,
    kind: Mapping[str, object],
    versions: list[int],
    now: datetime,
) -> int:
    session_id = connection.execute(
        insert(PracticeSession).returning(PracticeSession.id),
        {
            "course_id": viewer.course.id,
            "person_id": viewer.person_id,
            **kind,
            "length": len(versions),
            "seed": secrets.randbits(31),
            "started_at": now,
        },
    ).scalar_one()
    connection.execute(
        insert(PracticeStep),
        [
            {"session_id": session_id, "position": position, "version_id": version_id}
            for position, version_id in enumerate(versions, start=1)
        ],
    )
    return session_id
