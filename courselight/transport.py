"""Outgoing HTTP, with limits on time and size and errors that say whether to try again."""

from http.client import HTTPResponse
from http.cookiejar import DefaultCookiePolicy
from io import BufferedReader, RawIOBase
from socket import socket
from time import monotonic
from typing import Any
from urllib.parse import urlsplit

import requests
import urllib3
from requests.adapters import HTTPAdapter

from courselight.errors import LastingError, NotTakenError, PassingError
from courselight.i18n import _


class Transport:
    """Keeps connections open, keeps no cookies, and follows no redirect, as tokens would too."""

    def __init__(self, *, seconds: float = 30, max_bytes: int = 256 << 20) -> None:
        self._seconds = seconds
        self._max_bytes = max_bytes
        self._session = requests.Session()
        self._session.headers["User-Agent"] = "Courselight"
        self._session.cookies.set_policy(DefaultCookiePolicy(allowed_domains=[]))
        for scheme in ("http", "https"):
            self._session.mount(f"{scheme}://", _TimedAdapter())

    def request(self, method: str, url: str, **options: Any) -> requests.Response:
        """The whole reply, whatever its status. `options` are those of `requests`."""
        host = urlsplit(url).netloc
        try:
            with self._session.request(
                method, url, timeout=self._seconds, allow_redirects=False, stream=True, **options
            ) as reply:
                reply._content = self._read(reply, host)
                return reply
        except requests.exceptions.SSLError:
            raise LastingError(_("The certificate of %s is not trusted.") % host) from None
        except requests.ConnectTimeout:
            raise NotTakenError(_("%s did not answer in time.") % host) from None
        except (requests.Timeout, urllib3.exceptions.ReadTimeoutError, TimeoutError):
            raise PassingError(_("%s did not answer in time.") % host) from None
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            reason = getattr(error.__context__, "reason", None)
            unsent = isinstance(reason, urllib3.exceptions.NewConnectionError)
            failure = NotTakenError if unsent else PassingError
            raise failure(_("%s could not be reached.") % host) from None

    def close(self) -> None:
        self._session.close()

    def _read(self, reply: requests.Response, host: str) -> bytes:
        body = bytearray()
        while chunk := reply.raw.read1(1 << 16, decode_content=True):
            body += chunk
            if len(body) > self._max_bytes:
                raise LastingError(_("%s sent a reply that is too large.") % host)
        return bytes(body)


class _TimedStream(RawIOBase):
    def __init__(self, stream: RawIOBase, seconds: float) -> None:
        self._stream, self._deadline = stream, monotonic() + seconds

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int | None:
        if monotonic() > self._deadline:
            raise TimeoutError
        return self._stream.readinto(buffer)

    def close(self) -> None:
        super().close()
        self._stream.close()


class _TimedResponse(HTTPResponse):
    """A socket's time-out restarts with every byte. This holds headers and body to it together."""

    def __init__(self, sock: socket, *arguments: Any, **options: Any) -> None:
        super().__init__(sock, *arguments, **options)
        self.fp = BufferedReader(_TimedStream(self.fp.detach(), sock.gettimeout() or 0))


class _TimedHttp(urllib3.connection.HTTPConnection):
    response_class = _TimedResponse


class _TimedHttps(urllib3.connection.HTTPSConnection):
    response_class = _TimedResponse


class _TimedAdapter(HTTPAdapter):
    def get_connection_with_tls_context(self, *arguments: Any, **options: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(*arguments, **options)
        pool.ConnectionCls = _TimedHttps if pool.scheme == "https" else _TimedHttp
        return pool


def asked_wait(reply: requests.Response) -> int | None:
    """The seconds of `Retry-After`."""
    asked = reply.headers.get("Retry-After", "")
    return int(asked) if asked.isdecimal() and len(asked) < 10 else None
