"""Outgoing HTTP, with limits on time and size and errors that say whether to try again."""

from http.client import HTTPResponse
from http.cookiejar import DefaultCookiePolicy
from io import BufferedReader, RawIOBase
from ipaddress import ip_address
from socket import socket
from time import monotonic
from typing import Any
from urllib.parse import urlsplit

import requests
import urllib3
from requests.adapters import HTTPAdapter

from courselight.errors import InputError, LastingError, NotTakenError, PassingError
from courselight.i18n import _

_DEFAULT_PORTS = {"http": 80, "https": 443}


class Transport:
    """Keeps connections open, keeps no cookies, and follows no redirect, as tokens would too."""

    def __init__(self, *, seconds: float = 30, max_bytes: int = 256 << 20) -> None:
        self._seconds = seconds
        self._max_bytes = max_bytes
        self._session = requests.Session()
        self._session.headers["User-Agent"] = "Courselight"
        self._session.cookies.set_policy(DefaultCookiePolicy(allowed_domains=[]))
        for scheme in _DEFAULT_PORTS:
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


def origin_of(url: str) -> str | None:
    """Scheme, host and port as a browser writes them, or None if `url` is no web address."""
    try:
        parts = urlsplit(url)
        host, port = parts.hostname, parts.port
        ascii_host = (host or "").encode("idna").decode()
    except ValueError:
        return None
    if parts.scheme not in _DEFAULT_PORTS or not host or "@" in parts.netloc:
        return None
    if not all(letter.isalnum() or letter in ".-_:" for letter in ascii_host):
        return None
    name = f"[{ascii_host}]" if ":" in host else ascii_host
    default = port in (None, _DEFAULT_PORTS[parts.scheme])
    return f"{parts.scheme}://{name}" if default else f"{parts.scheme}://{name}:{port}"


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def is_secure(url: str) -> bool:
    """Whether traffic to `url` is safe from the network: https, or plain http on loopback."""
    origin = origin_of(url)
    return origin is not None and (origin.startswith("https:") or is_loopback(url))


def secure_url(url: str, what: str) -> str:
    """`url` without the blanks that pasting adds. Refused unless it `is_secure`."""
    url = url.strip()
    if not is_secure(url):
        raise InputError(
            _("%(what)s must be an https:// address (plain http is for loopback only): %(url)s")
            % {"what": what, "url": url}
        )
    return url
