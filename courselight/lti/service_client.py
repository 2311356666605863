"""Calling a platform's LTI services with an access token."""

import secrets
from collections.abc import Collection, Iterator
from datetime import datetime
from typing import Any, Protocol
from urllib.parse import urljoin

from pydantic import Field
from requests import Response

from courselight.addresses import origin_of
from courselight.errors import LastingError
from courselight.i18n import _
from courselight.lti.messages import Message
from courselight.lti.registration import Registration
from courselight.lti.replies import accepted, parsed
from courselight.lti.signing import SigningKey
from courselight.transport import Transport

MAX_PAGES = 5000


class AccessToken(Message):
    access_token: str = Field(pattern=r"^[!-~]+$")
    expires_in: int = Field(default=3600, ge=0, le=10**9)
    scope: str | None = None  # what was granted, where that is less than we asked for


def request_token(
    transport: Transport,
    registration: Registration,
    key: SigningKey,
    scopes: Collection[str],
    now: datetime,
) -> AccessToken:
    assertion = {
        "iss": registration.client_id,
        "sub": registration.client_id,
        "aud": registration.token_audience or registration.token_url,
        "jti": secrets.token_urlsafe(16),
    }
    form = {
        "grant_type": "client_credentials",
        "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
        "client_assertion": key.sign(assertion, now),
        "scope": " ".join(scopes),
    }
    return parsed(transport.request("POST", registration.token_url, data=form), AccessToken)


class TokenSource(Protocol):
    def __call__(self, scope: str, *, renew: bool) -> str: ...


class ServiceClient:
    def __init__(self, transport: Transport, token: TokenSource) -> None:
        self._transport = transport
        self._token = token

    def call(
        self, method: str, url: str, scope: str, headers: dict[str, str], **options: Any
    ) -> Response:
        for renew in (False, True):
            bearer = {"Authorization": f"Bearer {self._token(scope, renew=renew)}"}
            reply = self._transport.request(method, url, headers=headers | bearer, **options)
            if reply.status_code != 401:
                break
        return accepted(reply)

    def pages(self, url: str, scope: str, media_type: str) -> Iterator[Response]:
        """Every page of a list, or an error: a list is never silently cut short."""
        home, seen = origin_of(url), set[str]()
        while url not in seen and len(seen) < MAX_PAGES:
            seen.add(url)
            reply = self.call("GET", url, scope, {"Accept": media_type})
            yield reply
            if "next" not in reply.links:
                return
            url = urljoin(url, reply.links["next"]["url"])
            if origin_of(url) != home:
                raise LastingError(_("The LMS's next page is on another site, so was not read."))
        raise LastingError(_("The LMS's list of pages does not end."))
