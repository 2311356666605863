"""Which Canvas course is ours, and with whose token we read it.

Teachers can edit the custom variables behind `Course.lms_id`, `Course.lms_url` and `Person.lms_id`,
so a token is aimed by what Canvas signed or an admin entered.
"""

from contextlib import ExitStack, closing

from sqlalchemy import select
from sqlalchemy.orm import Session

from courselight.adapters.canvas.client import DeadTokenError, RefusedError
from courselight.adapters.canvas.course import CanvasCourse
from courselight.adapters.canvas.coursework import OwnColumns
from courselight.errors import LastingError
from courselight.i18n import _
from courselight.roles import Role
from courselight.services.canvas.credentials import client_for
from courselight.services.site import Site
from courselight.store.tables.canvas import CanvasSite, CanvasToken
from courselight.store.tables.courses import Course, Membership, Person
from courselight.store.tables.grades import GradeColumn
from courselight.store.tables.history import BUNDLE_PREFIX, LMS_PREFIX
from courselight.store.tables.platforms import Deployment


def is_in_canvas(course: Course) -> bool:
    return not course.context_id.startswith(BUNDLE_PREFIX)


def course_reference(course: Course) -> str:
    imported = course.context_id.startswith(LMS_PREFIX)
    return course.lms_id if imported else f"lti_context_id:{course.context_id}"


def user_reference(person: Person) -> str:
    """Someone without a subject has never launched, so their id came from Canvas itself."""
    return f"lti_1_3_id:{person.subject}" if person.subject else person.lms_id


def canvas_site(session: Session, deployment_id: int) -> CanvasSite | None:
    platform_id = select(Deployment.platform_id).filter_by(id=deployment_id).scalar_subquery()
    return session.scalar(select(CanvasSite).filter_by(platform_id=platform_id))


def admin_token(session: Session, platform_id: int) -> CanvasToken | None:
    return session.scalar(select(CanvasToken).filter_by(platform_id=platform_id, person_id=None))


def live_admin_token(session: Session, deployment_id: int) -> CanvasToken | None:
    canvas = canvas_site(session, deployment_id)
    token = admin_token(session, canvas.platform_id) if canvas else None
    return token if token and token.alive else None


def own_token(session: Session, course_id: int, person_id: int) -> CanvasToken | None:
    return session.scalar(select(CanvasToken).filter_by(course_id=course_id, person_id=person_id))


def reading_tokens(session: Session, course: Course) -> list[CanvasToken]:
    """Dead ones too. The admin's sees most, then that of a teacher of the whole class."""
    canvas = canvas_site(session, course.deployment_id)
    admins = admin_token(session, canvas.platform_id) if canvas else None
    teachers = session.scalars(
        select(CanvasToken)
        .join(Membership)
        .where(Membership.course_id == course.id, Membership.left_at.is_(None))
        .where(Membership.role == Role.INSTRUCTOR)
        .order_by(Membership.limited_to_groups.is_(True), CanvasToken.id)
    )
    return [admins, *teachers] if admins else list(teachers)


def open_course(site: Site, course: Course, tokens: list[CanvasToken]) -> CanvasCourse:
    """With the first of `tokens` that Canvas lets in. The caller closes its client."""
    failure = LastingError(_("Nobody has connected this course to Canvas."))
    for token in tokens:
        reader_id = token.user_id if token.person_id else None
        try:
            with ExitStack() as on_failure:
                client = on_failure.enter_context(closing(client_for(site, token)))
                opened = CanvasCourse(client, course_reference(course), site.now(), reader_id)
                on_failure.pop_all()
                return opened
        except (DeadTokenError, RefusedError) as refusal:
            failure = refusal
    raise failure


def own_columns(site: Site, session: Session, course: Course) -> OwnColumns:
    # An imported course may have used Courselight under another of our rows.
    imported = course.context_id.startswith(LMS_PREFIX)
    where = Course.deployment_id == course.deployment_id if imported else Course.id == course.id
    labels = session.scalars(select(GradeColumn.label).join(Course).where(where).distinct())
    return OwnColumns(site.settings.origin, frozenset(labels))
