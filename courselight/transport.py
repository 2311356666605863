"""Outgoing HTTP, with limits on time and size and errors that say whether to try again."""

from http.cookiejar import DefaultCookiePolicy
from ipaddress import ip_address
from time import monotonic
from typing import Any
from urllib.parse import urlsplit

import requests
import urllib3

from courselight.errors import InputError, LastingError, PassingError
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
        except (requests.Timeout, urllib3.exceptions.ReadTimeoutError, TimeoutError):
            raise PassingError(_("%s did not answer in time.") % host) from None
        except (requests.RequestException, urllib3.exceptions.HTTPError):
            raise PassingError(_("%s could not be reached.") % host) from None

    def close(self) -> None:
        self._session.close()

    def _read(self, reply: requests.Response, host: str) -> bytes:
        # The socket's time-out restarts with every byte, so a trickle needs its own deadline.
        deadline = monotonic() + self._seconds
        body = bytearray()
        while chunk := reply.raw.read1(1 << 16, decode_content=True):
            body += chunk
            if len(body) > self._max_bytes:
                raise LastingError(_("%s sent a reply that is too large.") % host)
            if monotonic() > deadline:
                raise TimeoutError
        return bytes(body)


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
