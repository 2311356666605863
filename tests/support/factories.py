"""Stored rows with usable defaults."""

from datetime import timedelta
from itertools import count

from sqlalchemy import select
from sqlalchemy.orm import joinedload

from courselight.roles import STAFF, Role
from courselight.services.access import Viewer, has_opted_out
from courselight.services.features import course_features
from courselight.store.tables.courses import Course, Membership, Person
from courselight.store.tables.platforms import Deployment, Platform

_numbers = count(1000)


def stored(site, row):
    with site.database.write() as session:
        session.add(row)
    return row


def make_deployment(site, lti_id="1", **platform):
    issuer = platform.get("issuer", "https://lms.example")
    defaults = {
        "name": "Example LMS",
        "issuer": issuer,
        "client_id": f"client-{next(_numbers)}",
        "auth_url": f"{issuer}/auth",
        "token_url": f"{issuer}/token",
        "jwks_url": f"{issuer}/jwks",
        "created_at": site.now(),
    }
    owner = Platform(**defaults | platform)
    return stored(
        site, Deployment(platform=owner, lti_id=lti_id, approved=True, created_at=site.now())
    )


def make_course(site, deployment=None, **columns):
    """Six weeks into fourteen, and on a platform of its own unless `deployment` is given."""
    number = str(next(_numbers))
    defaults = {
        "deployment_id": (deployment or make_deployment(site)).id,
        "context_id": number,
        "lms_id": number,
        "title": f"Course {number}",
        "starts_at": site.now() - timedelta(weeks=6),
        "ends_at": site.now() + timedelta(weeks=8),
        "set_up_at": site.now(),
        "created_at": site.now(),
    }
    return stored(site, Course(**defaults | columns))


def enrol(site, course, role=Role.STUDENT, *, name=None, lms_id=None, **columns):
    lms_id = lms_id or str(next(_numbers))
    person = Person(
        deployment_id=course.deployment_id,
        subject=lms_id,
        lms_id=lms_id,
        name=name or f"{role.title()} {lms_id}",
    )
    defaults = {"course_id": course.id, "role": role, "was_staff": role in STAFF}
    return stored(site, Membership(person=person, **defaults | columns))


def viewer_of(site, membership, role=None):
    with site.database.read() as session:
        course = session.get_one(Course, membership.course_id)
        features = course_features(session, course)
        opted_out = has_opted_out(session, membership.person_id)
        return Viewer(course, membership, role or membership.role, features, opted_out)


def rows(site, table, **columns):
    with site.database.read() as session:
        return list(session.scalars(select(table).filter_by(**columns)))


def member(site, subject):
    """The one membership of the person with this LTI subject."""
    with site.database.read() as session:
        found = select(Membership).join(Person).where(Person.subject == subject)
        return session.scalars(found.options(joinedload(Membership.person))).one()
