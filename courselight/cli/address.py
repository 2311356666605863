"""The address that the web part listens on."""

import errno
import socket
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from ipaddress import IPv4Address, IPv6Address, ip_address

from courselight.errors import InputError
from courselight.settings import Settings


def listening_address(settings: Settings) -> IPv4Address | IPv6Address:
    try:
        return ip_address("127.0.0.1" if settings.host == "localhost" else settings.host)
    except ValueError:
        raise InputError(
            f"COURSELIGHT_HOST must be an IP address, such as 127.0.0.1, not {settings.host!r}."
        ) from None


def check_address(settings: Settings) -> None:
    """Refuse an address that is unsafe or taken. The server itself would share a port silently."""
    address = listening_address(settings)
    if not address.is_loopback and not settings.origin.startswith("https://"):
        raise InputError(
            f"Other machines can reach {address}, so sessions need TLS. Put a reverse proxy in "
            "front and set COURSELIGHT_PUBLIC_URL to its https:// address."
        )
    family = socket.AF_INET if address.version == 4 else socket.AF_INET6
    try:
        socket.create_server((str(address), settings.port), family=family).close()
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"Port {settings.port} is already in use. "
                "Stop the program that has it, or choose another with --port."
            ) from None
        raise InputError(
            f"Cannot listen on {address}, port {settings.port}: {error.strerror}"
        ) from None


def is_healthy(settings: Settings) -> bool:
    address = listening_address(settings)
    loopback = "127.0.0.1" if address.version == 4 else "::1"
    host = loopback if address.is_unspecified else str(address)
    try:
        with closing(HTTPConnection(host, settings.port, timeout=1)) as connection:
            connection.request("GET", "/healthz")
            return connection.getresponse().status == 200
    except (OSError, HTTPException):
        return False
