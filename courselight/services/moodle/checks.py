"""Trying a site's access as a sync would use it, and naming the cure for each fault."""

from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import timedelta

from sqlalchemy import select

from courselight.adapters.moodle.web_services import probes
from courselight.adapters.moodle.web_services.client import Client
from courselight.adapters.moodle.web_services.course import MoodleCourse
from courselight.adapters.moodle.web_services.needs import Function
from courselight.adapters.moodle.web_services.replies import moment
from courselight.adapters.moodle.web_services.site import catalogue
from courselight.errors import CourselightError
from courselight.i18n import _
from courselight.lti.diagnosis import Finding
from courselight.services.moodle import connections
from courselight.services.moodle.access import PATIENCE, Access, note_service, try_database
from courselight.services.site import Site
from courselight.store.tables.courses import Course

_EITHER = {Function.ATTEMPTS, Function.ATTEMPTS_BEFORE_5}


def check_access(site: Site, access: Access) -> list[Finding]:
    findings: list[Finding] = []
    if access.token:
        findings += _until_failure(_("Token"), _token_findings(site, access))
    if access.database:
        findings += _until_failure(_("Database"), _database_findings(site, access.deployment.id))
    return findings


def _until_failure(subject: str, findings: Iterator[Finding]) -> Iterator[Finding]:
    try:
        yield from findings
    except CourselightError as error:
        yield Finding(subject, str(error), failed=True)


def _token_findings(site: Site, access: Access) -> Iterator[Finding]:
    deployment_id = access.deployment.id
    with closing(connections.open_client(site, deployment_id, seconds=PATIENCE)) as client:
        info = client.site
        note_service(site, deployment_id, info)
        result = _("Moodle %(release)s accepts it, as %(user)s.")
        cure = _("That is a site admin. Make a token for an account with only the role below.")
        yield Finding(
            _("Token"),
            result % {"release": info.release, "user": info.username},
            cure if info.userissiteadmin else None,
        )
        yield _functions(info.offered)
        if Function.LOG not in info.offered and not access.database:
            yield Finding(
                _("Clicks"),
                _("Stock web services give none, so teachers must upload their Logs report."),
                _("Make a token for the plugin's service, or add a database account."),
            )
        if course := _sample(site, client, deployment_id):
            yield Finding(_("Course"), _("The rest is tried in %s.") % course.settings.fullname)
            yield from (_probed(*probe) for probe in probes.for_course(course))
        else:
            cure = _("Check again once Moodle has a course with a student in it.")
            yield Finding(_("Capabilities"), _("There is no course to try them in."), cure)


def _functions(offered: set[str]) -> Finding:
    spared = {Function.LOG, *(_EITHER if _EITHER & offered else ())}
    if missing := [one for one in Function if one not in offered and one not in spared]:
        cure = _(
            "Add them to the token's service, under Server > Web services > External services."
        )
        return Finding(_("Functions"), _("Missing: %s") % ", ".join(missing), cure, failed=True)
    return Finding(_("Functions"), _("The service has all that Courselight calls."))


def _sample(site: Site, client: Client, deployment_id: int) -> MoodleCourse | None:
    """The course that was opened last, or else the newest on the site."""
    launched = select(Course).filter_by(deployment_id=deployment_id)
    with site.database.read() as session:
        course = session.scalar(launched.order_by(Course.launched_at.desc().nulls_last()).limit(1))
    if course:
        return connections.open_course(site, client, course)
    listed = catalogue(client)
    return MoodleCourse(client, listed[-1].lms_id) if listed else None


def _probed(subject: str, probe: Callable[[], str | None]) -> Finding:
    try:
        fault = probe()
    except probes.NothingToTryError as reason:
        return Finding(subject, str(reason), _("Check again after opening a course that has one."))
    except CourselightError as error:
        fault = str(error)
    return Finding(subject, fault or _("Works."), failed=fault is not None)


def _database_findings(site: Site, deployment_id: int) -> Iterator[Finding]:
    newest = moment(try_database(connections.sql_account(site, deployment_id)))
    if newest and site.now() - newest < timedelta(days=1):
        yield Finding(_("Database"), _("The log can be read, and is up to date."))
    else:
        cure = _("Switch on Moodle's standard log, or give an account on a current copy.")
        yield Finding(_("Database"), _("The log has no row from the last day."), cure, failed=True)
