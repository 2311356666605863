"""Tokens as the client uses them: unsealed for a turn, renewed within it, discarded when dead."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any, NoReturn

from sqlalchemy import select, update

from courselight.adapters.canvas.client import CanvasClient, DeadTokenError
from courselight.adapters.canvas.oauth import DeveloperKey, Grant
from courselight.errors import LastingError
from courselight.i18n import _
from courselight.services.canvas.turns import turn_at
from courselight.services.site import Site
from courselight.store.tables.canvas import CanvasSite, CanvasToken
from courselight.transport import Transport

_EARLY = timedelta(minutes=2)

DISCARDED = {"sealed_access": None, "sealed_refresh": None, "expires_at": None}


def new_transport(seconds: float = 30) -> Transport:
    return Transport(seconds=seconds, max_bytes=64 << 20)


def redirect_uri(site: Site) -> str:
    return f"{site.settings.origin}/canvas/consent"


def developer_key(site: Site, canvas: CanvasSite) -> DeveloperKey:
    if not (canvas.client_id and canvas.sealed_client_secret):
        raise LastingError(_("An admin has yet to give Courselight an API developer key."))
    secret = site.vault.decrypt(canvas.sealed_client_secret)
    return DeveloperKey(canvas.origin, canvas.client_id, secret, redirect_uri(site))


def sealed(site: Site, grant: Grant) -> dict[str, Any]:
    """The columns of a token that `grant` sets."""
    life = grant.expires_in and timedelta(seconds=grant.expires_in)
    columns: dict[str, Any] = {
        "sealed_access": site.vault.encrypt(grant.access_token),
        "expires_at": site.now() + life if life else None,
    }
    if grant.refresh_token:
        columns["sealed_refresh"] = site.vault.encrypt(grant.refresh_token)
    return columns


def client_for(site: Site, token: CanvasToken) -> CanvasClient:
    """The caller closes it."""
    # Read together with the token, whose row goes whenever the address changes.
    with site.database.read() as session:
        canvas = session.scalar(select(CanvasSite).join(CanvasToken).filter_by(id=token.id))
    if canvas is None:
        raise dead_token(token)
    transport = new_transport()
    return CanvasClient(canvas.origin, transport, StoredToken(site, transport, canvas, token))


def dead_token(token: CanvasToken) -> DeadTokenError:
    if token.person_id is None:
        return DeadTokenError(
            _("Canvas no longer accepts the admin's token. An admin can enter a new one.")
        )
    return DeadTokenError(
        _("Canvas no longer accepts the teacher's consent. Reconnect on the Data page.")
    )


@dataclass
class StoredToken:
    site: Site
    transport: Transport
    canvas: CanvasSite
    token: CanvasToken

    @contextmanager
    def turn(self) -> Iterator[str]:
        with turn_at(self.site, self.token.id):
            # Only now, because a refresh in the turn before replaces the access token.
            with self.site.database.read() as session:
                token = session.get(CanvasToken, self.token.id)
            if token is None or token.sealed_access is None:
                raise dead_token(self.token)
            self.token = token
            expiring = token.expires_at and token.expires_at - _EARLY <= self.site.now()
            yield self.renew() if expiring else self.site.vault.decrypt(token.sealed_access)

    def renew(self) -> str:
        if self.token.sealed_refresh is None:
            self.discard()
        key = developer_key(self.site, self.canvas)
        try:
            grant = key.refresh(self.transport, self.site.vault.decrypt(self.token.sealed_refresh))
        except DeadTokenError:
            self.discard()
        self._store(sealed(self.site, grant))
        return grant.access_token

    def discard(self) -> NoReturn:
        self._store(DISCARDED)
        raise dead_token(self.token) from None

    def _store(self, columns: dict[str, Any]) -> None:
        with self.site.database.write() as session:
            session.execute(update(CanvasToken).filter_by(id=self.token.id).values(columns))


@dataclass(frozen=True)
class TokenOnTrial:
    """One that is not stored until Canvas has shown whose it is."""

    access_token: str = field(repr=False)

    @contextmanager
    def turn(self) -> Iterator[str]:
        yield self.access_token

    def renew(self) -> str:
        self.discard()

    def discard(self) -> NoReturn:
        raise DeadTokenError(_("Canvas does not accept this token."))
