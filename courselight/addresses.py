"""Web addresses: whose they are, and whether they are safe to send a secret to."""

from ipaddress import ip_address
from urllib.parse import urlencode, urlsplit

from courselight.errors import InputError
from courselight.i18n import _

_DEFAULT_PORTS = {"http": 80, "https": 443}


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


def web_address(url: str | None) -> str | None:
    """`url` if a page may link to it, which a script's address or a file's is not."""
    return url if url and url.lower().startswith(("https://", "http://")) else None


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


def with_query(url: str, **fields: str) -> str:
    """With `fields` after any that it has."""
    return f"{url}{'&' if '?' in url else '?'}{urlencode(fields)}"
