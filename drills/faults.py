"""Ways for an LMS to go wrong. Each replies in its place until it is well again."""

from contextlib import suppress
from itertools import cycle
from socket import SHUT_RDWR
from threading import Event

from werkzeug import Response

_RUBBISH = cycle(
    [b"<html><h1>Down for maintenance</h1></html>", bytes(range(256)), b'{"members": [{"user_']
)
_DRIP_SECONDS = 0.5


def hangs(well: Event, environ: dict) -> Response:
    well.wait()
    return Response(status=504)


def drips_headers(well: Event, environ: dict) -> Response:
    return _drip(well, environ, b"HTTP/1.1 502 Bad Gateway\r\nServer: ")


def drips_a_body(well: Event, environ: dict) -> Response:
    return _drip(well, environ, b"HTTP/1.1 200 OK\r\nContent-Length: 99999\r\n\r\n")


def throttles(well: Event, environ: dict) -> Response:
    return Response(status=429, headers={"Retry-After": "5"})


def returns_rubbish(well: Event, environ: dict) -> Response:
    return Response(next(_RUBBISH))


def _drip(well: Event, environ: dict, opening: bytes) -> Response:
    connection = environ["werkzeug.socket"]
    with suppress(OSError):
        connection.sendall(opening)
        while not well.wait(_DRIP_SECONDS):
            connection.sendall(b" ")
        connection.shutdown(SHUT_RDWR)
    return Response(status=502)


FAULTS = {
    "Hangs": hangs,
    "Drips headers": drips_headers,
    "Drips a body": drips_a_body,
    "Throttles": throttles,
    "Returns rubbish": returns_rubbish,
}
