"""Bringing an earlier course's settings and questions into its copy. Student data never moves."""

from dataclasses import dataclass

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from courselight.errors import NotFoundError
from courselight.i18n import _
from courselight.roles import Role
from courselight.services.access import Permission, Viewer
from courselight.services.knowledge.graphs import copy_map
from courselight.services.questions.bank import in_bank
from courselight.services.questions.copying import copy_bank
from courselight.services.quizzes.copying import copy_quizzes
from courselight.services.site import Site
from courselight.store.tables.courses import Course, Membership
from courselight.store.tables.practice_settings import PracticeOptions
from courselight.store.tables.questions import Question

_MOST_ANCESTORS = 20


@dataclass(frozen=True)
class CopyOffer:
    originals: list[Course]  # by the LMS's word
    others: list[Course]  # Moodle names no original after an import into an existing course
    has_questions: bool

    @property
    def courses(self) -> list[Course]:
        return self.originals + self.others


def copy_offer(session: Session, viewer: Viewer) -> CopyOffer:
    originals = _originals(session, viewer)
    others = [one for one in _taught_with_questions(session, viewer) if one not in originals]
    has_questions = session.scalar(select(exists().where(in_bank(viewer.course.id))))
    return CopyOffer(originals, others, bool(has_questions))


def _taught_with_questions(session: Session, viewer: Viewer) -> list[Course]:
    """The viewer's own other courses, newest first."""
    taught = select(Membership.course_id).filter_by(
        person_id=viewer.person_id, role=Role.INSTRUCTOR
    )
    stocked = exists().where(Question.course_id == Course.id)
    query = select(Course).where(Course.id.in_(taught), Course.id != viewer.course.id, stocked)
    return list(session.scalars(query.order_by(Course.id.desc())))


def _originals(session: Session, viewer: Viewer) -> list[Course]:
    """The courses that the LMS says this one was copied from, newest first.

    Teachers can edit the variable that says so. It therefore opens only courses of which the viewer
    is, or was, an instructor, or which an instructor of this course has taught.
    """
    course, ancestors = viewer.course, viewer.course.copied_from[:_MOST_ANCESTORS]
    teaching = select(Membership).where(Membership.role == Role.INSTRUCTOR)
    ours = teaching.where(Membership.course_id == course.id).with_only_columns(Membership.person_id)
    taught = teaching.where(Membership.person_id.in_(ours)).with_only_columns(Membership.course_id)
    found = session.scalars(
        select(Course).where(
            Course.deployment_id == course.deployment_id,
            Course.context_id.in_(ancestors),
            Course.id != course.id,
            Course.id.in_(taught),
        )
    )
    return sorted(found, key=lambda earlier: ancestors.index(earlier.context_id))


def copy_from(site: Site, viewer: Viewer, source_id: int) -> int:
    """Returns how many questions were added. Dates and holidays stay, as each term has its own."""
    viewer.require(Permission.CONFIGURE)
    with site.database.write() as session:
        offered = copy_offer(session, viewer).courses
        source = next((one for one in offered if one.id == source_id), None)
        if source is None:
            raise NotFoundError(_("You can copy only from a course that you have taught."))
        course = session.get_one(Course, viewer.course.id)
        course.timezone, course.features_off = source.timezone, source.features_off
        course.series = source.series = source.series or source.context_id
        copied = copy_bank(site, session, source.id, course.id)
        copy_map(session, source.id, course.id)
        copy_quizzes(session, source.id, course.id)
        _copy_practice_options(site, session, source.id, course.id)
        return copied


def _copy_practice_options(
    site: Site, session: Session, from_course_id: int, to_course_id: int
) -> None:
    """So that a copy of an anonymous course is anonymous. Choices already made here stand."""
    options = session.get(PracticeOptions, from_course_id)
    if options and not session.get(PracticeOptions, to_course_id):
        chosen = {column.name: getattr(options, column.name) for column in options.__table__.c}
        own = {"course_id": to_course_id, "anonymous_since": options.anonymous_since and site.now()}
        session.add(PracticeOptions(**chosen | own))
