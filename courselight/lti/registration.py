"""What the protocol needs to know about a platform."""

from dataclasses import dataclass
from typing import Protocol
from urllib.parse import urlsplit

from courselight.lti.vocabulary import CANVAS, MOODLE

_AUTH_PATHS = {"/mod/lti/auth.php": MOODLE, "/api/lti/authorize_redirect": CANVAS}


class Registration(Protocol):
    @property
    def issuer(self) -> str: ...
    @property
    def client_id(self) -> str: ...
    @property
    def auth_url(self) -> str: ...
    @property
    def token_url(self) -> str: ...
    @property
    def jwks_url(self) -> str: ...
    @property
    def token_audience(self) -> str | None: ...
    @property
    def product(self) -> str | None: ...


@dataclass(frozen=True)
class PlatformDetails:
    """A registration as an admin or a platform states it, before it is checked and stored."""

    issuer: str
    client_id: str
    auth_url: str
    token_url: str
    jwks_url: str
    token_audience: str | None = None
    name: str | None = None
    deployment_id: str | None = None
    sites: tuple[str, ...] = ()

    @property
    def product(self) -> str | None:
        path = urlsplit(self.auth_url).path.rstrip("/")
        return next((name for end, name in _AUTH_PATHS.items() if path.endswith(end)), None)
