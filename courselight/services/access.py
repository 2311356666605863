"""The one place that says who may see and do what."""

from dataclasses import dataclass
from enum import Enum, auto

from sqlalchemy import ColumnElement, and_, false, func, select
from sqlalchemy.orm import Session, joinedload

from courselight.errors import NotAllowedError, NotFoundError
from courselight.i18n import _
from courselight.records.anonymity import SMALLEST_GROUP as SMALLEST_GROUP
from courselight.roles import Role
from courselight.services.features import Feature
from courselight.store.tables.courses import Course, Membership
from courselight.store.tables.privacy import HAS_OPTED_OUT, OptOut


class Permission(Enum):
    ENTER = auto()  # pages that hold nobody's data
    PRACTISE = auto()
    SEE_OWN_PROGRESS = auto()
    SEE_STUDENTS = auto()  # narrowed further by `visible_students`
    EDIT_QUESTIONS = auto()
    ADD_LINKS = auto()
    CONFIGURE = auto()


_ANALYSES = {Feature.WARNINGS, Feature.STYLES, Feature.RECOMMENDATIONS}
_STAFF_BASICS = {Permission.PRACTISE, Permission.EDIT_QUESTIONS, Permission.ADD_LINKS}
_GRANTS: dict[Role, set[Permission]] = {
    Role.INSTRUCTOR: {*_STAFF_BASICS, Permission.SEE_STUDENTS, Permission.CONFIGURE},
    Role.ASSISTANT: {*_STAFF_BASICS, Permission.SEE_STUDENTS},
    Role.DESIGNER: _STAFF_BASICS,
    Role.STUDENT: {Permission.PRACTISE, Permission.SEE_OWN_PROGRESS},
    Role.LMS_ADMIN: {Permission.ADD_LINKS},
}


@dataclass(frozen=True)
class Viewer:
    """Someone in one course, with the role of their launch."""

    course: Course
    membership: Membership
    role: Role
    features: frozenset[Feature]
    opted_out: bool = False  # of analysis

    @property
    def person_id(self) -> int:
        return self.membership.person_id

    @property
    def counts(self) -> bool:
        """Whether what they do may enter statistics, models and grades."""
        return self.role is Role.STUDENT and self.membership.is_student

    @property
    def sees_whole_class(self) -> bool:
        return self.can(Permission.SEE_STUDENTS) and is_unlimited(self.membership)

    def can(self, permission: Permission, feature: Feature | None = None) -> bool:
        granted = permission is Permission.ENTER or permission in _GRANTS.get(self.role, ())
        is_on = feature is None or feature in self.features
        return granted and is_on and not self._has_declined(permission, feature)

    def require(self, permission: Permission, feature: Feature | None = None) -> None:
        if not self.can(permission):
            raise NotAllowedError(_("Your role in this course does not open this page."))
        if self._has_declined(permission, feature):
            raise NotAllowedError(
                _("You have opted out of analysis, which this page needs. See “My data” below.")
            )
        if not self.can(permission, feature):
            raise NotAllowedError(_("This part of Courselight is switched off here."))

    def _has_declined(self, permission: Permission, feature: Feature | None) -> bool:
        own_analysis = permission is Permission.SEE_OWN_PROGRESS and feature in _ANALYSES
        return self.opted_out and own_analysis


def is_unlimited(staff: Membership) -> bool:
    """Of the LMS's word and an instructor's, the stricter stands."""
    limits = {staff.limited_to_groups, staff.limited_by_instructor}
    # An assistant may be limited without our knowing, so only a clear "no" opens the class.
    return True not in limits and (False in limits or staff.role is Role.INSTRUCTOR)


def current_students(course_id: int) -> ColumnElement[bool]:
    """The memberships that sit quizzes and are graded."""
    return and_(
        Membership.course_id == course_id, Membership.is_student, Membership.left_at.is_(None)
    )


def analysed_students(course_id: int) -> ColumnElement[bool]:
    """The memberships that analyses and class statistics are made of."""
    return and_(current_students(course_id), ~HAS_OPTED_OUT)


def analysed_ids(session: Session, course_id: int) -> list[int]:
    return list(session.scalars(select(Membership.person_id).where(analysed_students(course_id))))


def count_analysed(session: Session, course_id: int) -> int:
    return session.execute(select(func.count()).where(analysed_students(course_id))).scalar_one()


def has_opted_out(session: Session, person_id: int) -> bool:
    return session.get(OptOut, person_id) is not None


def visible_members(session: Session, viewer: Viewer) -> ColumnElement[bool]:
    """The memberships, of any role, that `viewer` may look at."""
    in_course = Membership.course_id == viewer.course.id
    if viewer.sees_whole_class:
        return in_course
    own_groups = viewer.membership.groups
    if not viewer.can(Permission.SEE_STUDENTS) or not own_groups:
        return false()
    on_sqlite = session.get_bind().dialect.name == "sqlite"
    elements = func.json_each if on_sqlite else func.json_array_elements_text
    groups = elements(Membership.groups).table_valued("value")
    return and_(in_course, select(groups).where(groups.c.value.in_(own_groups)).exists())


def visible_students(session: Session, viewer: Viewer) -> ColumnElement[bool]:
    """Every query that shows students to staff filters `Membership` by this."""
    return and_(current_students(viewer.course.id), visible_members(session, viewer))


def visible_analysed(session: Session, viewer: Viewer) -> ColumnElement[bool]:
    """The students in sight of whom there may be figures."""
    return and_(visible_students(session, viewer), ~HAS_OPTED_OUT)


def visible_student(session: Session, viewer: Viewer, person_id: int) -> Membership:
    """One student with their person. Someone out of sight looks the same as nobody."""
    student = session.scalar(
        select(Membership)
        .where(visible_students(session, viewer), Membership.person_id == person_id)
        .options(joinedload(Membership.person))
    )
    if student is None:
        raise NotFoundError(_("There is no such student among yours."))
    return student
