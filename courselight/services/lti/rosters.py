"""Keeping memberships in step with the roster that LTI gives."""

from datetime import timedelta

from sqlalchemy import select, update

from courselight.errors import CourselightError
from courselight.lti import course_roles
from courselight.lti.roster import RosterMember, fetch_roster
from courselight.lti.vocabulary import MOODLE
from courselight.records.members import Member
from courselight.services.courses.calendar import not_ended_by
from courselight.services.courses.locking import lock_course
from courselight.services.courses.roster import apply_roster
from courselight.services.jobs.queue import enqueue_each
from courselight.services.lti import moodle_roles
from courselight.services.lti.connections import connected_course, service_client
from courselight.services.site import Site
from courselight.store.tables.courses import Course, Membership, Person

_IN_USE = timedelta(days=60)


def read_roster(site: Site, course_id: int) -> None:
    """A roster that cannot be read whole changes nothing, and leaves its error for staff to see."""
    course, platform = connected_course(site, course_id) or (None, None)
    if not (course and platform and course.roster_url):
        return
    this_course = update(Course).filter_by(id=course_id)
    try:
        with service_client(site, platform) as client:
            listed = fetch_roster(client, course.roster_url, platform.product, course.context_id)
    except CourselightError as error:
        with site.database.write() as session:
            session.execute(this_course.values(roster_error=str(error)))
        raise
    with site.database.write() as session:
        lock_course(session, course_id)
        memberships = select(Person.subject, Membership).join(Membership.person)
        known = dict(session.execute(memberships.where(Membership.course_id == course_id)).all())
        on_moodle = platform.product == MOODLE
        members = [_member(one, known.get(one.user_id), on_moodle=on_moodle) for one in listed]
        apply_roster(site, session, course, members, complete=True, now=site.now())
        session.execute(this_course.values(roster_read_at=site.now(), roster_error=None))


def queue_rosters(site: Site) -> None:
    """For every course that is in use and has not ended."""
    now = site.now()
    with site.database.write() as session:
        running = select(Course.id).where(
            Course.roster_url.is_not(None),
            Course.launched_at > now - _IN_USE,
            not_ended_by(now),
        )
        enqueue_each(site, session, "read_roster", session.scalars(running))


def _member(listed: RosterMember, known: Membership | None, *, on_moodle: bool) -> Member:
    role, variables = course_roles.course_role(listed.roles), listed.variables
    return Member(
        subject=listed.user_id,
        lms_id=variables.user_id,
        name=listed.name,
        email=listed.email,
        role=moodle_roles.role_on_roster(role, known) if on_moodle else role,
        active=True,
        test_user=course_roles.is_test_user(listed.roles),
        groups=variables.groups,
        limited_to_groups=variables.limited_to_groups,
    )
