"""Dynamic Registration, open only to whoever holds a one-time link from an admin."""

from contextlib import closing
from datetime import timedelta
from urllib.parse import urlencode

from sqlalchemy import delete

from courselight.errors import CourselightError, NotAllowedError
from courselight.i18n import _
from courselight.lti.dynamic_registration import register_with
from courselight.lti.tool_description import ToolUrls
from courselight.services.platforms import register_platform
from courselight.services.site import Site
from courselight.services.tokens import hash_token, new_token
from courselight.store.tables.platforms import Invitation, Platform
from courselight.transport import Transport

INVITATION_LIFE = timedelta(days=7)


def invite(site: Site) -> str:
    """The link to paste into the LMS. It cannot be shown again."""
    token = new_token()
    with site.database.write() as session:
        session.add(
            Invitation(token_hash=hash_token(token), expires_at=site.now() + INVITATION_LIFE)
        )
    return f"{ToolUrls(site.settings.origin).register}?{urlencode({'invitation': token})}"


def accept_invitation(
    site: Site, invitation: str, configuration_url: str, registration_token: str
) -> Platform:
    """Nothing is fetched before the invitation is taken. A failed attempt gives it back."""
    token_hash = hash_token(invitation)
    with site.database.write() as session:
        expires_at = session.scalar(
            delete(Invitation)
            .where(Invitation.token_hash == token_hash, Invitation.expires_at > site.now())
            .returning(Invitation.expires_at)
        )
    if expires_at is None:
        raise NotAllowedError(
            _("This invitation link is missing, used or expired. Make one in the admin console.")
        )
    urls = ToolUrls(site.settings.origin)
    try:
        with closing(Transport(seconds=10, max_bytes=1 << 20)) as transport:
            details = register_with(transport, configuration_url, registration_token, urls)
        return register_platform(site, details)
    except CourselightError:
        with site.database.write() as session:
            session.add(Invitation(token_hash=token_hash, expires_at=expires_at))
        raise
