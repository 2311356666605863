"""As much of a browser as a launch and the practice pages need."""

import re
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from urllib.parse import urlencode

from tests.support.lms import Lms

_LINKED = re.compile(r'(?:href|src)="(/static/[^"]+)"')

NO_REPLY = (OSError, HTTPException)


class UnexpectedReplyError(Exception):
    pass


@dataclass(frozen=True)
class Reply:
    status: int
    text: str
    location: str | None


class Browser:
    """Keeps its cookies, and one connection open."""

    def __init__(self, port: int, patience: float) -> None:
        self.patience = patience  # seconds, from the next connection on
        self._connection = HTTPConnection("127.0.0.1", port)
        self._cookies: dict[str, str] = {}

    def send(self, path: str, form: dict | None = None, accept: str = "text/html") -> Reply:
        headers = {
            "Accept": accept,
            "Content-Type": "application/x-www-form-urlencoded",
            "Cookie": "; ".join(f"{name}={value}" for name, value in self._cookies.items()),
        }
        method, body = ("GET", None) if form is None else ("POST", urlencode(form).encode())
        self._connection.timeout = self.patience
        try:
            self._connection.request(method, path, body, headers)
            reply = self._connection.getresponse()
            text = reply.read().decode()
        except NO_REPLY:
            self.close()
            raise
        for cookie in reply.headers.get_all("Set-Cookie", ()):
            name, _, value = cookie.partition(";")[0].partition("=")
            self._cookies[name] = value
        return Reply(reply.status, text, reply.getheader("Location"))

    def expect(self, status: int, path: str, form: dict | None = None) -> Reply:
        reply = self.send(path, form)
        if reply.status != status:
            raise UnexpectedReplyError(f"HTTP {reply.status} from {re.sub(r'[0-9]+', 'N', path)}")
        return reply

    def enter(self, lms: Lms, claims: dict) -> str:
        """Login and a signed launch. Gives the address of the landing page."""
        login = lms.login_in_url(self.expect(302, "/lti/login", lms.login_fields(claims)).location)
        return self.expect(303, "/lti/launch", lms.launch_form(login, claims)).location

    def load(self, path: str) -> Reply:
        """A page with its styles and scripts."""
        page = self.expect(200, path)
        for linked in _LINKED.findall(page.text):
            self.expect(200, linked)
        return page

    def close(self) -> None:
        self._connection.close()
