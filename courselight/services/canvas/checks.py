"""Trying an admin's Canvas settings for real."""

from collections.abc import Callable
from contextlib import closing, suppress

from courselight.adapters.canvas import replies
from courselight.adapters.canvas.client import DeadTokenError
from courselight.errors import CourselightError, InputError, LastingError
from courselight.i18n import N_, _
from courselight.lti.diagnosis import Finding
from courselight.lti.key_sets import keys_in
from courselight.services.canvas.credentials import client_for, developer_key, new_transport
from courselight.services.canvas.live_events import LONGEST_SILENCE
from courselight.services.canvas.settings import access_of
from courselight.services.site import Site
from courselight.store.tables.canvas import CanvasSite, CanvasToken
from courselight.transport import Transport

# As Canvas's page of permissions words them.
PERMISSIONS = {
    "read_course_list": N_("Courses - view list"),
    "read_course_content": N_("Course Content - view"),
    "read_roster": N_("Users - view list"),
    "read_reports": N_("Courses - view usage reports"),
    "view_all_grades": N_("Grades - view all grades"),
    "view_analytics": N_("Analytics - view pages"),
    "read_forum": N_("Discussions - view"),
    "send_messages": N_("Conversations - send messages to individual course members"),
}
FOR_PAGE_VIEWS = {"view_statistics": N_("Statistics - view")}


def check_access(site: Site, platform_id: int) -> list[Finding]:
    """A finding for each route that is set up."""
    access = access_of(site, platform_id)
    canvas, token = access.canvas, access.admin_token
    if canvas is None or not (canvas.client_id or token or canvas.account_uuid):
        raise InputError(_("Nothing is set up yet."))
    findings = []
    with closing(new_transport(seconds=10)) as transport:
        if canvas.client_id:
            cure = _("Check the address, the key's id and secret, and that the key is on.")
            findings.append(
                _try(_("API developer key"), cure, lambda: _key(site, transport, canvas))
            )
        if token:
            cure = _("Change the admin's role in Canvas, or enter another token.")
            findings.append(_try(_("Admin's token"), cure, lambda: _token(site, canvas, token)))
        if canvas.account_uuid:
            cure = _("Check the stream in Data Services, the account's UUID and the key set URL.")
            findings.append(_try(_("Live Events"), cure, lambda: _events(site, transport, canvas)))
    return findings


def _try(subject: str, cure: str, trial: Callable[[], str]) -> Finding:
    try:
        return Finding(subject, trial())
    except CourselightError as error:
        return Finding(subject, str(error), cure, failed=True)


def _key(site: Site, transport: Transport, canvas: CanvasSite) -> str:
    # Canvas looks at the key first, so it finds fault with the code only when the key is right.
    with suppress(DeadTokenError):
        developer_key(site, canvas).exchange(transport, "connection-check")
    return _("Canvas accepts its id and secret. Its scopes show when a teacher connects.")


def _token(site: Site, canvas: CanvasSite, token: CanvasToken) -> str:
    needed = PERMISSIONS | (FOR_PAGE_VIEWS if canvas.page_views else {})
    with closing(client_for(site, token)) as client:
        account = client.get(replies.Account, "accounts/self")
        held = client.get(
            dict[str, bool], "accounts/self/permissions", {"permissions[]": list(needed)}
        )
    if lacking := [_(label) for name, label in needed.items() if not held.get(name)]:
        raise LastingError(_("Its owner lacks these permissions: %s.") % "; ".join(lacking))
    facts = {"name": account.name, "uuid": account.uuid}
    return _("It reads every course of %(name)s, whose UUID is %(uuid)s.") % facts


def _events(site: Site, transport: Transport, canvas: CanvasSite) -> str:
    keys_in(transport.request("GET", str(canvas.event_keys_url)))
    if canvas.heard_at is None or site.now() - canvas.heard_at > LONGEST_SILENCE:
        raise LastingError(_("The keys can be fetched, but no event has been accepted lately."))
    return _("The keys can be fetched, and events are arriving.")
