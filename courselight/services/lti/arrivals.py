"""Letting a verified launch in: its course, its person, and a session."""

from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import bindparam, select, update
from sqlalchemy.orm import Session

from courselight.lti import course_roles
from courselight.lti.deep_linking import TARGET_VARIABLE
from courselight.lti.launch import Context
from courselight.lti.login import LOGIN_LIFE
from courselight.lti.products import canvas_course_id
from courselight.lti.refusals import LaunchRefusedError, Refusal
from courselight.lti.variables import Variables
from courselight.lti.vocabulary import MOODLE
from courselight.roles import STAFF, Role
from courselight.services.access import Viewer, has_opted_out
from courselight.services.features import course_features
from courselight.services.grades.columns import note_column
from courselight.services.jobs.queue import enqueue
from courselight.services.launch_sessions import open_session
from courselight.services.lti import moodle_roles
from courselight.services.lti.handshakes import VerifiedLaunch
from courselight.services.people import Identity, record_people
from courselight.services.privacy.bars import Bars, Ids
from courselight.services.site import Site
from courselight.store.tables.courses import Course, Membership
from courselight.store.tables.platforms import Deployment, Platform, UsedNonce
from courselight.store.upsert import add_missing, find_or_add

ROSTER_FRESH_FOR_STAFF = timedelta(minutes=15)
_MOST_LINK_TITLES = 500

_USUAL_PLACE = (
    select(Deployment, Course)
    .outerjoin(
        Course,
        (Course.deployment_id == Deployment.id) & (Course.context_id == bindparam("context")),
    )
    .where(
        Deployment.platform_id == bindparam("platform"), Deployment.lti_id == bindparam("lti_id")
    )
)


@dataclass(frozen=True)
class Arrival:
    viewer: Viewer
    session_token: str
    target: str | None  # where the link that was opened leads


def admit(site: Site, verified: VerifiedLaunch) -> Arrival | None:
    """Uses the launch up. None if it came from outside any course."""
    launch, context = verified.launch, verified.launch.context
    with site.database.write() as session:
        _use_up_nonce(site, session, verified)
        deployment, course = _place(site, session, verified)
        if deployment.approved and context:
            if course is None:
                _refuse_if_erased(Bars(site, session, deployment.id), verified, context)
                course = _add_course(site, session, deployment, context)
            return _enter(site, session, verified, course, context)
    if not deployment.approved:  # raised only now, so that the deployment stays listed
        raise LaunchRefusedError(Refusal.UNKNOWN_DEPLOYMENT, f"deployment {launch.deployment_id}")
    return None


def _use_up_nonce(site: Site, session: Session, verified: VerifiedLaunch) -> None:
    used = {"nonce": verified.login.nonce, "expires_at": site.now() + LOGIN_LIFE}
    if not add_missing(session, UsedNonce, [used]):
        raise LaunchRefusedError(Refusal.ALREADY_USED)


def _place(
    site: Site, session: Session, verified: VerifiedLaunch
) -> tuple[Deployment, Course | None]:
    launch, platform = verified.launch, verified.platform
    if not platform.product and launch.platform.product_family_code:
        platform.product = launch.platform.product_family_code.lower()
        session.execute(update(Platform).filter_by(id=platform.id).values(product=platform.product))
    context = launch.context
    wanted = {"platform": platform.id, "lti_id": launch.deployment_id}
    if row := session.execute(_USUAL_PLACE, wanted | {"context": context and context.id}).first():
        return row[0], row[1]
    seen_in = ", ".join(filter(None, [context.title if context else None, *verified.sites[:1]]))
    key = {"platform_id": platform.id, "lti_id": launch.deployment_id}
    waiting = {"approved": False, "seen_in": seen_in, "created_at": site.now()}
    return find_or_add(session, Deployment, key, waiting), None


def _refuse_if_erased(bars: Bars, verified: VerifiedLaunch, context: Context) -> None:
    launch = verified.launch
    lms_id = canvas_course_id(launch.roster.context_memberships_url, launch.grades.lineitems)
    if number := bars.erasure_of_course(Ids(context.id, lms_id or context.id)):
        raise LaunchRefusedError(Refusal.COURSE_ERASED, f"erasure {number}")


def _add_course(site: Site, session: Session, deployment: Deployment, context: Context) -> Course:
    key = {"deployment_id": deployment.id, "context_id": context.id}
    columns = {"lms_id": context.id, "title": context.label or context.id, "created_at": site.now()}
    return find_or_add(session, Course, key, columns)


def _enter(
    site: Site, session: Session, verified: VerifiedLaunch, course: Course, context: Context
) -> Arrival:
    launch = verified.launch
    _update_course(site, course, verified, context)
    session.flush()  # a change locks the course, which must come before a newcomer's `Bars`
    # Moodle's own ids are the signed ones, so a variable that says otherwise is someone's edit.
    lms_id = None if verified.platform.product == MOODLE else launch.variables.user_id
    identity = Identity(
        launch.sub, lms_id, launch.full_name, launch.email or None, editable=bool(lms_id)
    )
    [person] = record_people(site, session, course.deployment_id, [identity])
    key = {"course_id": course.id, "person_id": person.id}
    membership = find_or_add(session, Membership, key, {"role": Role.UNKNOWN})
    role_before = membership.role
    role = _update_membership(session, membership, course, verified)
    if role in STAFF and course.set_up_at is None:
        course.timezone = launch.variables.timezone or course.timezone
    if _roster_is_wanted(site, course, role, changed=membership.role is not role_before):
        enqueue(site, session, "read_roster", course_id=course.id)
    if role is Role.LMS_ADMIN and moodle_roles.is_listed_by_web_services(session, course.id):
        enqueue(site, session, "sync_course", course_id=course.id)

    target = launch.variables.text(TARGET_VARIABLE)
    if target and launch.grades.lineitem and launch.resource_link:
        label = launch.resource_link.title or target
        note_column(session, course.id, target, label, launch.grades.lineitem)
    language = launch.presentation.locale
    token = open_session(
        site, session, membership, role, language=language, framed_by=verified.sites
    )
    features, opted_out = course_features(session, course), has_opted_out(session, person.id)
    return Arrival(Viewer(course, membership, role, features, opted_out), token, target)


def _update_membership(
    session: Session, membership: Membership, course: Course, verified: VerifiedLaunch
) -> Role:
    """Returns the role of this launch."""
    launch, variables = verified.launch, verified.launch.variables
    claimed = course_roles.course_role(launch.roles)
    if on_moodle := verified.platform.product == MOODLE:
        is_admin = course_roles.is_administrator(launch.roles)
        membership.role = moodle_roles.role_at_launch(
            session, claimed, membership, course, is_admin=is_admin
        )
    else:
        membership.role = claimed
    membership.was_staff |= claimed in STAFF
    membership.test_user |= launch.is_test_user
    membership.left_at = None
    # Staff can edit a link's variables. Only the roster changes a limit that it has confirmed.
    if not (membership.limited_to_groups and course.roster_read_at and not on_moodle):
        _update_groups(membership, variables)
    return Role.STUDENT if claimed is Role.STUDENT else membership.role


def _update_groups(membership: Membership, variables: Variables) -> None:
    if variables.groups is not None:
        membership.groups = variables.groups
    if variables.limited_to_groups is not None:
        membership.limited_to_groups = variables.limited_to_groups


def _update_course(site: Site, course: Course, verified: VerifiedLaunch, context: Context) -> None:
    launch, variables, now = verified.launch, verified.launch.variables, site.now()
    course.title = context.title or course.title
    course.roster_url = launch.roster.context_memberships_url or course.roster_url
    course.gradebook_url = launch.grades.lineitems or course.gradebook_url
    if (link := launch.resource_link) and link.title and link.title not in course.link_titles:
        course.link_titles = [*course.link_titles, link.title][-_MOST_LINK_TITLES:]
    if course.launched_at is None or now - course.launched_at > timedelta(hours=1):
        course.launched_at = now
    on_moodle = verified.platform.product == MOODLE
    # Sources read the course of this id with a site's token, so it never comes from a variable.
    course.lms_id = canvas_course_id(course.roster_url, course.gradebook_url) or course.lms_id
    if course.lms_url is None:  # Moodle's issuer may have a path
        course.lms_url = verified.platform.issuer if on_moodle else next(iter(verified.sites), None)
    if course.set_up_at is None:  # from then on, these are the instructor's to change
        course.starts_at = variables.starts_at or course.starts_at
        course.ends_at = variables.ends_at or course.ends_at
        course.copied_from = variables.copied_from or course.copied_from


def _roster_is_wanted(site: Site, course: Course, role: Role, *, changed: bool) -> bool:
    if course.roster_url is None or role not in (*STAFF, Role.LMS_ADMIN):
        return False
    stale = not course.roster_read_at or site.now() - course.roster_read_at > ROSTER_FRESH_FOR_STAFF
    return stale or changed or role is Role.LMS_ADMIN
