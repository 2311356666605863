"""Calls to Canvas's REST API: paging, throttling, and what each refusal means."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from time import sleep
from typing import Any, NoReturn, Protocol, TypeVar
from urllib.parse import urljoin, urlsplit

from pydantic import ValidationError
from requests import Response

from courselight.adapters.fetching import read_json
from courselight.addresses import origin_of
from courselight.errors import LastingError, NotTakenError, PassingError
from courselight.i18n import _
from courselight.transport import Transport, asked_wait

T = TypeVar("T")

_BACK_OFF_SECONDS = (2, 4, 8, 16)
_QUOTA_KEPT = 100  # of a bucket of about 600; a request in flight holds 50
_QUOTA_PER_SECOND = 10


class RefusedError(LastingError):
    """The token is good, but its owner or its scopes do not reach this, or it does not exist."""


class DeadTokenError(LastingError):
    """Canvas no longer takes the token, and only its owner can give a new one."""


class UnavailableError(PassingError):
    """HTTP 503, which is also Canvas's word for a reply that it is still preparing."""


class Credential(Protocol):
    def turn(self) -> AbstractContextManager[str]:
        """The access token, which nobody else uses or renews until the block ends."""

    def renew(self) -> str:
        """Within a turn: another access token in place of one that was refused."""

    def discard(self) -> NoReturn:
        """Forget the token, and raise `DeadTokenError`."""


class CanvasClient:
    def __init__(self, origin: str, transport: Transport, credential: Credential) -> None:
        self.origin = origin
        self._transport = transport
        self._credential = credential

    def get(self, shape: type[T], path: str, query: Mapping[str, Any] | None = None) -> T:
        return parsed(shape, self._call("GET", self._url(path), params=query))

    def every(self, shape: type[T], path: str, query: Mapping[str, Any] | None = None) -> list[T]:
        return [row for page in self.pages(shape, path, query) for row in page]

    def pages(
        self, shape: type[T], path: str, query: Mapping[str, Any] | None = None
    ) -> Iterator[list[T]]:
        """To the last page, however many rows Canvas chooses to put on each."""
        reply = self._call("GET", self._url(path), params={"per_page": 100, **(query or {})})
        followed = set()
        while True:
            yield parsed(list[shape], reply)  # type: ignore[valid-type]
            if "next" not in reply.links:
                return
            url = urljoin(reply.url, reply.links["next"]["url"])
            if origin_of(url) != self.origin:
                raise LastingError(
                    _("Canvas links its next page to another address than %s.") % self.origin
                )
            if url in followed:
                raise PassingError(_("Canvas's pages lead in a circle."))
            followed.add(url)
            reply = self._call("GET", url)

    def post(self, path: str, fields: Mapping[str, Any]) -> None:
        """Sent again only after a refusal that shows that Canvas did nothing."""
        self._call("POST", self._url(path), json=fields)

    def close(self) -> None:
        self._transport.close()

    def _url(self, path: str) -> str:
        return f"{self.origin}/api/v1/{path}"

    def _call(self, method: str, url: str, **options: Any) -> Response:
        pauses = iter(_BACK_OFF_SECONDS)
        while _is_throttled(reply := self._authorised(method, url, options)):
            if (pause := next(pauses, None)) is None:
                raise NotTakenError(
                    _("Canvas is limiting our requests."), retry_after=asked_wait(reply)
                )
            sleep(pause)
        _raise_for_status(reply)
        if pause_for_quota := _seconds_to_refill(reply):
            sleep(pause_for_quota)
        return reply

    def _authorised(self, method: str, url: str, options: Mapping[str, Any]) -> Response:
        def send(token: str) -> Response:
            accept = "application/json+canvas-string-ids"
            headers = {"Authorization": f"Bearer {token}", "Accept": accept}
            return self._transport.request(method, url, headers=headers, **options)

        with self._credential.turn() as token:
            reply = send(token)
            if _refuses_token(reply) and _refuses_token(reply := send(self._credential.renew())):
                self._credential.discard()
        return reply


def parsed(shape: type[T], reply: Response) -> T:
    try:
        return read_json(shape, reply.content)
    except ValidationError:
        raise PassingError(_("Canvas's reply to %s was not understood.") % _path(reply)) from None


def _is_throttled(reply: Response) -> bool:
    # Older sites answer 403 in plain text. A permission's 403 is JSON, and may quote anything.
    in_words = b"Rate Limit Exceeded" in reply.content and not reply.content.startswith(b"{")
    return reply.status_code == 429 or (reply.status_code == 403 and in_words)


def _lacks_scope(reply: Response) -> bool:
    return b"Insufficient scopes" in reply.content


def _refuses_token(reply: Response) -> bool:
    challenged = reply.status_code == 401 and "WWW-Authenticate" in reply.headers
    return challenged and not _lacks_scope(reply)


def _seconds_to_refill(reply: Response) -> float:
    try:
        remaining = max(0, float(reply.headers["X-Rate-Limit-Remaining"]))
    except (KeyError, ValueError):
        return 0
    return max(0, _QUOTA_KEPT - remaining) / _QUOTA_PER_SECOND


def _raise_for_status(reply: Response) -> None:
    status = reply.status_code
    if status < 300:
        return
    facts = {"status": status, "path": _path(reply)}
    if status >= 500 or status == 408:
        failure = UnavailableError if status == 503 else PassingError
        raise failure(_("Canvas failed with HTTP %(status)d at %(path)s.") % facts)
    if status in (401, 403) and _lacks_scope(reply):
        raise RefusedError(_("The API developer key lacks the scope for %(path)s.") % facts)
    if status in (401, 403):
        raise RefusedError(_("Canvas does not let this account use %(path)s.") % facts)
    if status == 404:
        raise RefusedError(_("Canvas has nothing at %(path)s.") % facts)
    if status < 400:
        raise LastingError(_("Canvas redirects elsewhere. An admin can correct its address."))
    raise RefusedError(_("Canvas refused %(path)s with HTTP %(status)d.") % facts)


def _path(reply: Response) -> str:
    return urlsplit(reply.url).path
