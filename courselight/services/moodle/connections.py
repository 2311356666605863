"""Opening a Moodle site, or one of its courses, with the access that is stored."""

import re

from sqlalchemy import select
from sqlalchemy.orm import Session

from courselight.adapters.moodle.log_readers import SqlAccount
from courselight.adapters.moodle.web_services.client import Client
from courselight.adapters.moodle.web_services.course import MoodleCourse
from courselight.adapters.moodle.web_services.needs import Function
from courselight.errors import LastingError
from courselight.i18n import _
from courselight.services.site import Site
from courselight.store.tables.courses import Course
from courselight.store.tables.grades import GradeColumn
from courselight.store.tables.moodle import MoodleDatabase, MoodleToken
from courselight.store.tables.platforms import Deployment

_GRADE_ITEM = re.compile(r"/lineitems/(\d+)/lineitem")


def may_call(session: Session, deployment_id: int, function: Function) -> bool:
    token = session.get(MoodleToken, deployment_id)
    return token is not None and function in token.functions


def has_token(session: Session, course: Course) -> bool:
    return _is_in_moodle(course) and session.get(MoodleToken, course.deployment_id) is not None


def has_plugin(session: Session, course: Course) -> bool:
    return _is_in_moodle(course) and may_call(session, course.deployment_id, Function.LOG)


def has_database(session: Session, course: Course) -> bool:
    return _is_in_moodle(course) and session.get(MoodleDatabase, course.deployment_id) is not None


def open_client(site: Site, deployment_id: int, **limits: float) -> Client:
    with site.database.read() as session:
        token = session.get(MoodleToken, deployment_id)
        address = session.get_one(Deployment, deployment_id).platform.issuer
    if token is None:
        raise LastingError(
            _("Moodle's token was removed. A Courselight admin can enter a new one.")
        )
    return Client(address, site.vault.decrypt(token.sealed_token), **limits)


def open_course(site: Site, client: Client, course: Course) -> MoodleCourse:
    with site.database.read() as session:
        urls = session.scalars(select(GradeColumn.url).filter_by(course_id=course.id)).all()
    ours = {int(found[1]) for url in urls if (found := _GRADE_ITEM.search(url or ""))}
    return MoodleCourse(client, moodle_id(course.context_id, course.lms_id), ours)


def sql_account(site: Site, deployment_id: int) -> SqlAccount:
    with site.database.read() as session:
        stored = session.get(MoodleDatabase, deployment_id)
    if stored is None:
        raise LastingError(
            _("Moodle's database account was removed. A Courselight admin can enter a new one.")
        )
    return SqlAccount(**stored.account, password=site.vault.decrypt(stored.sealed_password))


def moodle_id(signed: str | None, lms_id: str) -> str:
    """Moodle signs its own ids into a launch. They outrank an `lms_id`, which may come from a
    link's custom values, so that no teacher can point a site-wide token at another course."""
    return signed if signed and signed.isdecimal() else lms_id


def _is_in_moodle(course: Course) -> bool:
    return moodle_id(course.context_id, course.lms_id).isdecimal()
