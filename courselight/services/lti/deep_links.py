"""Letting a teacher choose links for their course.

The choice needs no cookie, which an editor's frame may refuse: the page carries a sealed ticket.
"""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta

from pydantic import BaseModel, ValidationError

from courselight.errors import InputError, LastingError
from courselight.i18n import _
from courselight.lti.deep_linking import Link, sign_reply
from courselight.lti.launch import DeepLinking
from courselight.lti.refusals import LaunchRefusedError, Refusal
from courselight.lti.tool_description import ToolUrls
from courselight.services.access import Permission, Viewer
from courselight.services.courses.link_targets import LinkChoice, link_choices
from courselight.services.lti.connections import connected_course
from courselight.services.lti.handshakes import VerifiedLaunch
from courselight.services.lti.tool_keys import signing_key
from courselight.services.site import Site

TICKET_LIFE = timedelta(hours=1)


class _Ticket(BaseModel):
    course_id: int
    deployment_id: str
    request: DeepLinking
    choices: list[LinkChoice]
    sites: list[str]
    expires_at: datetime


@dataclass(frozen=True)
class LinkOffer:
    choices: list[LinkChoice]
    several: bool
    gradable: bool
    ticket: str


@dataclass(frozen=True)
class LinkReply:
    return_url: str
    token: str
    sites: list[str]


def offer_links(
    site: Site, viewer: Viewer, verified: VerifiedLaunch, request: DeepLinking
) -> LinkOffer:
    viewer.require(Permission.ADD_LINKS)
    with site.database.read() as session:
        choices = link_choices(session, viewer, site.now())
    ticket = _Ticket(
        course_id=viewer.course.id,
        deployment_id=verified.launch.deployment_id,
        request=request,
        choices=choices,
        sites=verified.sites,
        expires_at=site.now() + TICKET_LIFE,
    )
    gradable = request.accept_lineitem and any(choice.grading_rule for choice in choices)
    sealed = site.vault.encrypt(ticket.model_dump_json())
    return LinkOffer(choices, request.accept_multiple, gradable, sealed)


def reply_with_links(
    site: Site, sealed_ticket: str, targets: Collection[str], *, graded: bool
) -> LinkReply:
    """No targets is the teacher's way to cancel."""
    ticket = _unsealed(site, sealed_ticket)
    connected = connected_course(site, ticket.course_id)
    if connected is None:
        raise LaunchRefusedError(Refusal.PLATFORM_DISABLED)
    graded = graded and ticket.request.accept_lineitem
    links = [
        Link(choice.title, choice.target, choice.grading_rule if graded else None)
        for choice in ticket.choices
        if choice.target in targets
    ]
    if len(links) > 1 and not ticket.request.accept_multiple:
        raise InputError(_("The LMS takes only one link here."))
    token = sign_reply(
        links,
        ticket.request,
        connected[1],
        deployment_id=ticket.deployment_id,
        launch_url=ToolUrls(site.settings.origin).launch,
        key=signing_key(site),
        now=site.now(),
    )
    return LinkReply(ticket.request.deep_link_return_url, token, ticket.sites)


def _unsealed(site: Site, sealed: str) -> _Ticket:
    try:
        ticket = _Ticket.model_validate_json(site.vault.decrypt(sealed))
    except (LastingError, ValidationError, ValueError):
        raise LaunchRefusedError(Refusal.UNKNOWN_LOGIN) from None
    if ticket.expires_at <= site.now():
        raise LaunchRefusedError(Refusal.EXPIRED)
    return ticket
