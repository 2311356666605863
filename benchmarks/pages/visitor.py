"""A client that talks to a real server, and answers as Flask's test client does."""

from http.client import HTTPConnection
from time import perf_counter
from urllib.parse import urlencode

from werkzeug import Request
from werkzeug.test import TestResponse

from courselight.services.site import Site
from courselight.store.tables.courses import Membership
from courselight.web import cookies
from tests.support.clients import admin_token, csrf_token, session_token


class Visitor:
    def __init__(self, site: Site, cookie: str = "", token: str = "") -> None:
        self._connection = HTTPConnection("127.0.0.1", site.settings.port)
        proof = {"Cookie": f"{cookie}={token}", "X-CSRF-Token": csrf_token(site, token)}
        self._proof = proof if token else {}
        self.waits: list[float] = []  # in seconds, for each request so far

    @classmethod
    def member(cls, site: Site, membership: Membership) -> "Visitor":
        return cls(site, cookies.SESSION, session_token(site, membership))

    @classmethod
    def admin(cls, site: Site) -> "Visitor":
        return cls(site, cookies.ADMIN_SESSION, admin_token(site))

    def get(self, url: str) -> TestResponse:
        return self._send("GET", url, None, {})

    def post(self, url: str, data: dict | None = None, **headers: str) -> TestResponse:
        headers["Content-Type"] = "application/x-www-form-urlencoded"
        return self._send("POST", url, urlencode(data or {}, doseq=True).encode(), headers)

    def _send(
        self, method: str, url: str, body: bytes | None, headers: dict[str, str]
    ) -> TestResponse:
        if self.waits and perf_counter() - self._last_used > 10:
            self._connection.close()  # the server may have, as it was idle
        began = perf_counter()
        self._connection.request(method, url, body, self._proof | headers)
        reply = self._connection.getresponse()
        content = reply.read()
        self._last_used = perf_counter()
        self.waits.append(self._last_used - began)
        if reply.status >= 400:
            raise RuntimeError(f"{method} {url}: {reply.status}")
        return TestResponse(content, reply.status, reply.getheaders(), Request({}))
