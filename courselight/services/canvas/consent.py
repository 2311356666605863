"""A teacher's consent, which Canvas asks for in a window of its own that has none of our cookies.

The link carries who launched, signed. That would not stop someone else from following it, so
Canvas itself is asked whether the new token belongs to that person.
"""

from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import timedelta

from itsdangerous import BadData, URLSafeSerializer
from sqlalchemy import delete

from courselight.adapters.canvas import oauth
from courselight.adapters.canvas.client import CanvasClient, RefusedError
from courselight.adapters.canvas.course import CanvasCourse
from courselight.errors import CourselightError, InputError, NotAllowedError
from courselight.i18n import _
from courselight.roles import Role
from courselight.services.access import Permission, Viewer
from courselight.services.canvas import courses, credentials
from courselight.services.courses.locking import lock_course
from courselight.services.jobs.queue import enqueue
from courselight.services.lti.connections import connected_course
from courselight.services.site import Site
from courselight.services.sources import connect_source, disconnect_source, find_source
from courselight.store.tables.canvas import CanvasSite, CanvasToken
from courselight.store.tables.courses import Course, Membership, Person
from courselight.transport import Transport

SOURCE = "canvas_api"

_LINK_LIFE = timedelta(hours=2)


@dataclass(frozen=True)
class Connection:
    """How one viewer and their course stand with Canvas."""

    consent_url: str | None  # None until an admin has entered a developer key
    own: CanvasToken | None
    readers: list[CanvasToken]
    has_source: bool

    @property
    def reader(self) -> CanvasToken | None:
        return next((token for token in self.readers if token.alive), None)


def connection(site: Site, viewer: Viewer) -> Connection | None:
    """None where the course is not on a Canvas that an admin has set up."""
    viewer.require(Permission.SEE_STUDENTS)
    course = viewer.course
    with site.database.read() as session:
        if (canvas := courses.canvas_site(session, course.deployment_id)) is None:
            return None
        return Connection(
            consent_url=_consent_url(site, canvas, viewer),
            own=courses.own_token(session, course.id, viewer.person_id),
            readers=courses.reading_tokens(session, course),
            has_source=find_source(session, course.id, SOURCE) is not None,
        )


def accept_consent(site: Site, state: str, code: str) -> Course:
    canvas, course, membership, person = _who_launched(site, state)
    with closing(credentials.new_transport(seconds=10)) as transport:
        grant = credentials.developer_key(site, canvas).exchange(transport, code)
        try:
            user_id = _verified_owner(site, transport, canvas, course, person, grant)
        except CourselightError:
            oauth.revoke(transport, canvas.origin, grant.access_token)
            raise
    theirs = {"course_id": course.id, "person_id": person.id}
    with site.database.write() as session:
        lock_course(session, course.id)
        current = session.get(CanvasSite, canvas.platform_id, with_for_update={"read": True})
        if current is None or current.origin != canvas.origin:
            raise _stale_link()
        session.execute(delete(CanvasToken).filter_by(**theirs))
        columns = theirs | credentials.sealed(site, grant)
        session.add(CanvasToken(platform_id=canvas.platform_id, user_id=user_id, **columns))
    if membership.role is Role.INSTRUCTOR:
        connect_source(site, course.id, SOURCE, {})
    return course


def disconnect(site: Site, viewer: Viewer) -> None:
    """Forget the viewer's token whatever state it, or Canvas, is in."""
    viewer.require(Permission.SEE_STUDENTS)
    with site.database.write() as session:
        canvas = courses.canvas_site(session, viewer.course.deployment_id)
        if token := courses.own_token(session, viewer.course.id, viewer.person_id):
            session.delete(token)
        if viewer.can(Permission.CONFIGURE):
            enqueue(site, session, "drop_canvas_source", course_id=viewer.course.id)
    if canvas and token:
        _revoke(site, canvas, token)


def drop_unread_source(site: Site, course_id: int) -> None:
    """Remove what Canvas gave, unless someone else's token still reads the course."""
    with site.database.read() as session:
        course = session.get(Course, course_id)
        if course is None or any(one.alive for one in courses.reading_tokens(session, course)):
            return
    disconnect_source(site, course_id, SOURCE)


def _consent_url(site: Site, canvas: CanvasSite, viewer: Viewer) -> str | None:
    if canvas.client_id is None:
        return None
    until = int((site.now() + _LINK_LIFE).timestamp())
    state = _signer(site).dumps([viewer.course.id, viewer.person_id, until])
    return oauth.consent_url(canvas.origin, canvas.client_id, credentials.redirect_uri(site), state)


def _who_launched(site: Site, state: str) -> tuple[CanvasSite, Course, Membership, Person]:
    try:
        course_id, person_id, until = _signer(site).loads(state)
    except BadData:
        raise _stale_link() from None
    course, _platform = connected_course(site, course_id) or (None, None)
    with site.database.read() as session:
        canvas = courses.canvas_site(session, course.deployment_id) if course else None
        membership = session.get(Membership, (course_id, person_id))
        if not (course and canvas and membership) or until < site.now().timestamp():
            raise _stale_link()
        return canvas, course, membership, membership.person


def _verified_owner(
    site: Site,
    transport: Transport,
    canvas: CanvasSite,
    course: Course,
    person: Person,
    grant: oauth.Grant,
) -> str:
    client = CanvasClient(canvas.origin, transport, credentials.TokenOnTrial(grant.access_token))
    advice = _(
        "The Canvas account that agreed is not the one that opened Courselight, so nothing was "
        "connected. Sign in to Canvas as yourself, and use the button in your own course."
    )
    try:
        in_canvas = CanvasCourse(client, courses.course_reference(course), site.now())
        launched = in_canvas.user_id(f"lti_1_3_id:{person.subject}")
    except RefusedError as refusal:
        raise NotAllowedError(f"{advice} {refusal}") from None
    if grant.user is None or grant.user.id != launched:
        raise NotAllowedError(advice)
    return launched


def _revoke(site: Site, canvas: CanvasSite, token: CanvasToken) -> None:
    with suppress(CourselightError), closing(credentials.new_transport(seconds=3)) as transport:
        if token.sealed_refresh and token.expires_at and token.expires_at <= site.now():
            key = credentials.developer_key(site, canvas)
            grant = key.refresh(transport, site.vault.decrypt(token.sealed_refresh))
            oauth.revoke(transport, canvas.origin, grant.access_token)
        elif token.sealed_access:
            oauth.revoke(transport, canvas.origin, site.vault.decrypt(token.sealed_access))


def _signer(site: Site) -> URLSafeSerializer:
    return URLSafeSerializer(site.vault.key_for("consent in Canvas"))


def _stale_link() -> InputError:
    return InputError(_("This link is out of date. Open Courselight again and press Connect."))
