"""The access that each LMS has really given, sorted by what it is needed for."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from courselight.adapters.canvas import oauth
from courselight.adapters.moodle.web_services.needs import CAPABILITIES, Function
from courselight.i18n import _, ngettext
from courselight.lti.vocabulary import ROSTER_SCOPE, SCOPES
from courselight.services.canvas.checks import FOR_PAGE_VIEWS, PERMISSIONS
from courselight.services.canvas.settings import Access, access_of
from courselight.services.privacy.inventory import Need
from courselight.services.site import Site
from courselight.services.sources import source_label
from courselight.services.warning_models.versions import platform_names
from courselight.store.tables.activity import Source
from courselight.store.tables.courses import Course
from courselight.store.tables.moodle import MoodleDatabase, MoodleToken
from courselight.store.tables.platforms import Deployment, Platform

MOODLE_FUNCTIONS = {
    Need.ROSTER: (Function.PEOPLE, Function.PEOPLE_WHO_CAN),
    Need.CONTENTS: (Function.SITE_INFO, Function.COURSES, Function.CONTENTS, Function.GRADE_ITEMS),
    Need.CLICKS: (Function.LOG, Function.DISCUSSIONS, Function.POSTS, Function.ACTIVITY_COMPLETION),
    Need.MARKS: (
        *(Function.GRADES, Function.SUBMISSIONS),
        *(Function.ATTEMPTS, Function.ATTEMPTS_BEFORE_5),
    ),
    Need.RESULTS: (Function.GRADES, Function.COURSE_COMPLETION),
    Need.CATALOGUE: (Function.COURSES, Function.PEOPLE),
    Need.MESSAGES: (Function.SEND,),
}
# By the end of each scope's path.
CANVAS_SCOPES = {
    Need.ROSTER: ("/users/:id", "/enrollments"),
    Need.CONTENTS: ("/courses/:id", "/modules", "/items", "/assignments", "/assignment_groups"),
    Need.CLICKS: ("/activity", "/discussion_topics", "/view"),
    Need.MARKS: ("/submissions",),
    Need.RESULTS: ("/enrollments", "/submissions"),
    Need.MESSAGES: ("/conversations",),
}
CANVAS_PERMISSIONS = {
    Need.ROSTER: ("read_roster",),
    Need.CONTENTS: ("read_course_content",),
    Need.CLICKS: ("view_analytics", "read_reports", "read_forum", "view_statistics"),
    Need.MARKS: ("view_all_grades",),
    Need.RESULTS: ("view_all_grades",),
    Need.CATALOGUE: ("read_course_list", "read_roster"),
    Need.MESSAGES: ("send_messages",),
}


@dataclass(frozen=True)
class Route:
    name: str
    note: str
    permissions: Mapping[Need, list[str]]  # as the LMS names them
    capabilities: tuple[str, ...] = ()


@dataclass(frozen=True)
class Connection:
    platform: Platform
    courses: int
    routes: list[Route]
    sources: dict[str, int]  # how many courses have each, by its label

    def permissions_for(self, needs: Iterable[Need]) -> dict[str, list[str]]:
        """By the name of the route."""
        return {
            route.name: names
            for route in self.routes
            if (names := [name for need in needs for name in route.permissions.get(need, ())])
        }


def connections(site: Site) -> list[Connection]:
    return [_connection(site, access_of(site, platform_id)) for platform_id in platform_names(site)]


def _connection(site: Site, access: Access) -> Connection:
    ours = Deployment.platform_id == access.platform.id
    courses = select(func.count(Course.id)).join(Deployment).where(ours)
    sources = courses.add_columns(Source.kind).join(Source, Source.course_id == Course.id)
    with site.database.read() as session:
        counts = session.execute(sources.group_by(Source.kind).order_by(Source.kind))
        return Connection(
            access.platform,
            session.scalars(courses).one(),
            [_lti(), *_moodle(session, access.platform.id), *_canvas(access)],
            {source_label(kind): count for count, kind in counts},
        )


def _lti() -> Route:
    gradebook = [scope for scope in SCOPES if scope != ROSTER_SCOPE]
    note = _("The scopes that Courselight asks for. The LMS may withhold some.")
    return Route("LTI", note, {Need.ROSTER: [ROSTER_SCOPE], Need.GRADEBOOK: gradebook})


def _moodle(session: Session, platform_id: int) -> Iterator[Route]:
    ours = Deployment.platform_id == platform_id
    if tokens := session.scalars(select(MoodleToken).join(Deployment).where(ours)).all():
        offered = {name for token in tokens for name in token.functions}
        yield Route(
            _("Moodle web services"),
            _("As %s, with the functions that its service had at the last check.")
            % ", ".join(sorted({token.username for token in tokens})),
            {
                need: [name.value for name in names if name in offered]
                for need, names in MOODLE_FUNCTIONS.items()
            },
            tuple(capability.name for capability in CAPABILITIES),
        )
    if session.scalar(select(MoodleDatabase.deployment_id).join(Deployment).where(ours).limit(1)):
        grants = ["SELECT logstore_standard_log", "SELECT lti"]
        yield Route(_("Moodle database"), _("In read-only transactions."), {Need.CLICKS: grants})


def _canvas(access: Access) -> Iterator[Route]:
    canvas = access.canvas
    if canvas is None:
        return
    if canvas.client_id:
        count = access.consents
        yield Route(
            _("Teachers' consent in Canvas"),
            ngettext("%d consent is in force.", "%d consents are in force.", count) % count,
            {
                need: [scope for scope in oauth.SCOPES if scope.endswith(ends)]
                for need, ends in CANVAS_SCOPES.items()
            },
        )
    if access.admin_token and access.admin_token.alive:
        used = PERMISSIONS | (FOR_PAGE_VIEWS if canvas.page_views else {})
        yield Route(
            _("A Canvas admin's token"),
            _("It can do all that its owner can. Listed are the permissions that are used."),
            {
                need: [_(used[name]) for name in names if name in used]
                for need, names in CANVAS_PERMISSIONS.items()
            },
        )
    if canvas.account_uuid:
        note = _("Canvas sends them, signed. Other events are not kept.")
        events = ["asset_accessed"]
        yield Route(_("Canvas Live Events"), note, {Need.CLICKS: events, Need.LIVE_EVENTS: events})
