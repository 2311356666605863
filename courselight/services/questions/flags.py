"""Students' reports that a question is faulty. Staff read them without the names."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from courselight.errors import InputError, NotFoundError
from courselight.i18n import _
from courselight.practice.questions.content import read_content
from courselight.services.access import Permission, Viewer, visible_members
from courselight.services.features import Feature
from courselight.services.questions.bank import in_bank
from courselight.services.site import Site
from courselight.store.tables.courses import Membership
from courselight.store.tables.insights import FlagReason, QuestionFlag
from courselight.store.tables.practice import Answer, PracticeSession
from courselight.store.tables.questions import Question, QuestionVersion
from courselight.store.upsert import put
from courselight.text import cleaned

LONGEST_NOTE = 500


@dataclass(frozen=True)
class Flag:
    reason: FlagReason
    note: str
    flagged_at: datetime
    by_student: bool  # else by staff or a test user
    since_edited: bool


def question_to_flag(site: Site, viewer: Viewer, session_id: int, position: int) -> str:
    """Its prompt, as it was shown."""
    with site.database.read() as session:
        return read_content(_answered(session, viewer, session_id, position).content).stem


def flag_question(
    site: Site, viewer: Viewer, session_id: int, position: int, reason: FlagReason, note: str
) -> None:
    """Flags the version that the viewer answered at this step of their own session."""
    viewer.require(Permission.PRACTISE, Feature.PRACTICE)
    note = " ".join(cleaned(note).split())
    if len(note) > LONGEST_NOTE:
        raise InputError(_("Write at most %d characters.") % LONGEST_NOTE)
    if reason is FlagReason.OTHER and not note:
        raise InputError(_("Say in a few words what is wrong."))
    said = {"reason": reason, "note": note, "flagged_at": site.now(), "resolved_at": None}
    with site.database.write() as session:
        version_id = _answered(session, viewer, session_id, position).id
        key = {"version_id": version_id, "person_id": viewer.person_id}
        put(session, QuestionFlag, key, said)


def open_flags(session: Session, viewer: Viewer) -> dict[int, list[Flag]]:
    """By question id, the most flagged first, from the people whom the viewer may see."""
    rows = session.execute(
        select(Question.id, QuestionFlag.reason, QuestionFlag.note, QuestionFlag.flagged_at)
        .add_columns(Membership.is_student, QuestionVersion.number != Question.version)
        .join_from(QuestionFlag, QuestionVersion)
        .join(Question, Question.id == QuestionVersion.question_id)
        .join(Membership, Membership.person_id == QuestionFlag.person_id)
        .where(in_bank(viewer.course.id), visible_members(session, viewer))
        .where(QuestionFlag.resolved_at.is_(None))
        .order_by(QuestionFlag.flagged_at.desc(), Question.id)
    )
    flags: dict[int, list[Flag]] = defaultdict(list)
    for question_id, *flag in rows:
        flags[question_id].append(Flag(*flag))
    return dict(sorted(flags.items(), key=lambda entry: -len(entry[1])))


def resolve_flags(site: Site, viewer: Viewer, question_id: int, seen_until: datetime) -> None:
    """Only those that the viewer has been shown: none from others' students, and no later one."""
    viewer.require(Permission.SEE_STUDENTS, Feature.PRACTICE)
    versions = (
        select(QuestionVersion.id)
        .join(Question)
        .where(Question.id == question_id, Question.course_id == viewer.course.id)
    )
    with site.database.write() as session:
        people = select(Membership.person_id).where(visible_members(session, viewer))
        session.execute(
            update(QuestionFlag)
            .where(QuestionFlag.version_id.in_(versions), QuestionFlag.person_id.in_(people))
            .where(QuestionFlag.resolved_at.is_(None), QuestionFlag.flagged_at <= seen_until)
            .values(resolved_at=site.now())
        )


def _answered(session: Session, viewer: Viewer, session_id: int, position: int) -> QuestionVersion:
    version = session.scalar(
        select(QuestionVersion)
        .join(Answer)
        .filter_by(session_id=session_id, position=position)
        .join(PracticeSession)
        .filter_by(course_id=viewer.course.id, person_id=viewer.person_id)
    )
    if version is None:
        raise NotFoundError(_("There is no such question in your sessions."))
    return version
