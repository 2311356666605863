"""An LMS on loopback that sends too much, read by the clients that jobs and pages use."""

import zlib
from contextlib import nullcontext
from itertools import count

import jwt

from benchmarks.limits.cases import MB, Case, shown
from courselight.adapters.canvas.client import CanvasClient
from courselight.adapters.moodle.web_services.client import Client
from courselight.errors import CourselightError
from courselight.services.canvas import credentials, settings
from courselight.services.lti.connections import service_client
from courselight.store.tables.platforms import Platform
from tests.support.factories import make_deployment, rows
from tests.support.servers import serving

_TOKEN = b'{"access_token": "t"}'


def endless(environ, start):
    start("200 OK", [("Content-Type", "application/json")])
    return (b" " * MB for _ in range(2048))


def inflating(environ, start):
    start("200 OK", [("Content-Type", "application/json"), ("Content-Encoding", "gzip")])
    packer = zlib.compressobj(1, wbits=31)
    return (packer.compress(b" " * MB) for _ in range(2048))


def paging(environ, start):
    page = int(environ["QUERY_STRING"].partition("after=")[2] or 0)
    start("200 OK", [("Link", f'</list?after={page + 1}>; rel="next"')])
    return [_TOKEN if environ["PATH_INFO"] == "/token" else b"[]"]


class Token:
    def turn(self):
        return nullcontext("t")


def moodle(campus, url):
    return Client(url, "t").site


def canvas(campus, url):
    CanvasClient(url, credentials.new_transport(), Token()).every(int, "courses")


def lti_service(campus, url):
    deployment = make_deployment(campus.site, issuer=url, token_url=f"{url}/token")
    (platform,) = rows(campus.site, Platform, id=deployment.platform_id)
    with service_client(campus.site, platform) as client:
        for _page in client.pages(f"{url}/list", "roster", "application/json"):
            pass


def live_events(campus, url, times=1):
    """Each is signed with a key that is not yet known."""
    platform = make_deployment(campus.site, issuer=url, product="canvas").platform_id
    settings.set_address(campus.site, platform, url)
    settings.set_live_events(campus.site, platform, "u" * 40, url)
    for number in range(times):
        event = jwt.encode({}, "s" * 32, headers={"kid": str(number)})
        reply = campus.app.test_client().post(f"/canvas/events/{platform}", data=event)
    return shown(reply)


def from_lms(lms, read):
    def send(campus, path):
        with serving(lms, 0) as port:
            try:
                return str(read(campus, f"http://127.0.0.1:{port}"))
            except CourselightError as error:
                return str(error)

    return send


def key_fetches(campus, path):
    fetches = count()

    def lms(environ, start):
        next(fetches)
        start("404 Not Found", [])
        return []

    from_lms(lms, lambda campus, url: live_events(campus, url, 100))(campus, path)
    return f"{next(fetches)} fetches"


PAST = [
    Case("Moodle reply: 256 MB", from_lms(endless, moodle), "too large"),
    Case("Moodle reply: 256 MB, gzipped", from_lms(inflating, moodle), "too large"),
    Case("Canvas reply: 64 MB", from_lms(endless, canvas), "too large"),
    Case("LTI service reply: 64 MB", from_lms(endless, lti_service), "too large"),
    Case("Key set: 1 MB", from_lms(endless, live_events), "keys could not be fetched"),
    Case("Key fetches: 100 unknown keys", key_fetches, "^[1-7] fetches"),
    Case("LTI list: 5,000 pages", from_lms(paging, lti_service), "does not end", seconds=30),
]
