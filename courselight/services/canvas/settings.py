"""What an admin sets for a platform's Canvas."""

import re
from contextlib import closing
from dataclasses import dataclass

from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session

from courselight.adapters.canvas import replies
from courselight.adapters.canvas.client import CanvasClient, RefusedError
from courselight.addresses import origin_of, secure_url
from courselight.errors import InputError
from courselight.i18n import _
from courselight.services.canvas.courses import admin_token
from courselight.services.canvas.credentials import DISCARDED, TokenOnTrial, new_transport
from courselight.services.platforms import stored_platform
from courselight.services.site import Site
from courselight.store.tables.activity import CourseSync
from courselight.store.tables.canvas import CanvasSite, CanvasToken
from courselight.store.tables.courses import Course
from courselight.store.tables.platforms import Deployment, Platform


@dataclass(frozen=True)
class Access:
    platform: Platform
    canvas: CanvasSite | None
    admin_token: CanvasToken | None
    consents: int


def access_of(site: Site, platform_id: int) -> Access:
    with site.database.read() as session:
        consents = select(func.count(CanvasToken.sealed_access)).where(
            CanvasToken.platform_id == platform_id, CanvasToken.person_id.is_not(None)
        )
        return Access(
            stored_platform(session, platform_id),
            session.get(CanvasSite, platform_id),
            admin_token(session, platform_id),
            session.scalar(consents) or 0,
        )


def set_address(site: Site, platform_id: int, address: str) -> None:
    """Another address forgets every secret, none of which was meant for it."""
    address = address.strip()
    url = secure_url(address if "://" in address else f"https://{address}", _("The Canvas address"))
    with site.database.write() as session:
        stored_platform(session, platform_id)
        canvas = session.get(CanvasSite, platform_id)
        if canvas is None or canvas.origin != origin_of(url):
            session.execute(delete(CanvasSite).filter_by(platform_id=platform_id))
            session.add(CanvasSite(platform_id=platform_id, origin=origin_of(url)))


def set_developer_key(site: Site, platform_id: int, client_id: str, client_secret: str) -> None:
    """Without a secret the stored one stays. Without an id the key is removed."""
    client_id, secret = client_id.strip(), client_secret.strip()
    with site.database.write() as session:
        canvas = _canvas(session, platform_id)
        if client_id != canvas.client_id:
            if client_id and not secret:
                raise InputError(_("A new key needs its secret too."))
            teachers = update(CanvasToken).where(CanvasToken.person_id.is_not(None))
            session.execute(teachers.filter_by(platform_id=platform_id).values(DISCARDED))
            canvas.client_id, canvas.sealed_client_secret = client_id or None, None
        if client_id and secret:
            canvas.sealed_client_secret = site.vault.encrypt(secret)


def set_admin_token(site: Site, platform_id: int, token: str, *, page_views: bool) -> None:
    """A token is stored only if Canvas knows it as an admin's. Without one the stored one stays."""
    with site.database.read() as session:
        origin = _canvas(session, platform_id).origin
    token = token.strip()
    owner = _admin_behind(origin, token) if token else None
    with site.database.write() as session:
        canvas = _canvas(session, platform_id)
        if canvas.origin != origin or not (owner or admin_token(session, platform_id)):
            raise InputError(_("Enter the token."))
        canvas.page_views = page_views
        if owner:
            _forget_admin_token(session, platform_id)
            sealed = site.vault.encrypt(token)
            session.add(CanvasToken(platform_id=platform_id, user_id=owner, sealed_access=sealed))
        _make_courses_due(session, platform_id)


def remove_admin_token(site: Site, platform_id: int) -> None:
    with site.database.write() as session:
        _canvas(session, platform_id).page_views = False
        _forget_admin_token(session, platform_id)


def set_live_events(site: Site, platform_id: int, account_uuid: str, keys_url: str) -> None:
    """Without a UUID they are switched off."""
    uuid = account_uuid.strip().strip('"') or None
    if uuid and not re.fullmatch(r"[A-Za-z0-9]{40}", uuid):
        raise InputError(_("An account's UUID is 40 letters and digits."))
    keys_url = secure_url(keys_url, _("The key set URL"))
    with site.database.write() as session:
        canvas = _canvas(session, platform_id)
        if uuid != canvas.account_uuid:
            canvas.heard_since = canvas.heard_at = None
        canvas.account_uuid, canvas.event_keys_url = uuid, keys_url


def _admin_behind(origin: str, token: str) -> str:
    if not re.fullmatch(r"[!-~]{1,2000}", token):
        raise InputError(_("That is not a token: it holds blanks or unusual characters."))
    with closing(new_transport(seconds=10)) as transport:
        client = CanvasClient(origin, transport, TokenOnTrial(token))
        try:
            client.get(replies.Account, "accounts/self")
        except RefusedError as refusal:
            raise InputError(
                _("This is not the token of an admin of the root account. %s") % refusal
            ) from None
        return client.get(replies.User, "users/self").id


def _make_courses_due(session: Session, platform_id: int) -> None:
    courses = select(Course.id).join(Deployment).where(Deployment.platform_id == platform_id)
    theirs = update(CourseSync).where(CourseSync.course_id.in_(courses))
    session.execute(theirs.values(attempted_at=None))


def _forget_admin_token(session: Session, platform_id: int) -> None:
    session.execute(delete(CanvasToken).filter_by(platform_id=platform_id, person_id=None))


def _canvas(session: Session, platform_id: int) -> CanvasSite:
    canvas = session.get(CanvasSite, platform_id, with_for_update={"key_share": True})
    if canvas is None:
        raise InputError(_("Save the Canvas address first."))
    return canvas
