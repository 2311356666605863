"""Calling one Moodle site, whose failures nearly all arrive with HTTP 200."""

import re
from collections.abc import Iterator
from time import sleep
from typing import Any, TypeVar

from pydantic import ValidationError
from requests import Response

from courselight.adapters.fetching import fetched_once, read_json
from courselight.adapters.moodle.web_services.needs import Function, lacking
from courselight.adapters.moodle.web_services.replies import Failure, SiteInfo
from courselight.errors import CourselightError, LastingError, NotTakenError, PassingError
from courselight.i18n import _
from courselight.transport import Transport, asked_wait

Shape = TypeVar("Shape")

_EXCEPTION = re.compile(rb'\s*{\s*"exception"')
_THROTTLED_TRIES = 3
_LONGEST_WAIT = 10  # seconds; a longer one is left to the job's next attempt
_PASSING = {"sitemaintenance", "upgraderunning", "dbconnectionfailed", "dmlreadexception"}
_NO_CAPABILITY = {"nopermissions", "cannotviewreport", "noviewdiscussionspermission"}
_NO_ENTRY = {"errorcoursecontextnotvalid", "requireloginerror"}
_ACCOUNT_CLOSED = {"suspended", "userdeleted", "usernotconfirmed", "invaliduser"}


class RefusedError(LastingError):
    def __init__(self, message: str, code: str) -> None:
        super().__init__(message)
        self.code = code


class UnforeseenError(RefusedError):
    """Moodle threw an exception that we do not know, perhaps after doing part of the work."""


class Client:
    # The gradebook of a class comes in one reply, at about 10 ms a student.
    def __init__(self, site_url: str, token: str, *, seconds: float = 120) -> None:
        self.site_url = site_url.rstrip("/")
        self._token = token
        self._transport = Transport(seconds=seconds)

    @fetched_once
    def site(self) -> SiteInfo:
        return self.call(Function.SITE_INFO, SiteInfo)

    def call(self, function: Function, shape: type[Shape], **arguments: Any) -> Shape:
        body = _body_of(self._post(function, arguments))
        try:
            if _EXCEPTION.match(body):
                raise _error_for(function, Failure.model_validate_json(body))
            return read_json(shape, body)
        except ValidationError:
            # Often a proxy's page. What it holds is not shown, as it may be students' data.
            raise PassingError(_("Moodle's reply to %s makes no sense.") % function) from None

    def about_person(
        self, function: Function, shape: type[Shape], userid: int, **arguments: Any
    ) -> Shape | None:
        """None for someone whose account is closed, about whom Moodle answers nothing."""
        try:
            return self.call(function, shape, userid=userid, **arguments)
        except RefusedError as refusal:
            if refusal.code in _ACCOUNT_CLOSED:
                return None
            raise

    def close(self) -> None:
        self._transport.close()

    def _post(self, function: Function, arguments: dict[str, Any]) -> Response:
        # In the body, the token stays out of access logs.
        form = {"wstoken": self._token, "wsfunction": function.value, "moodlewsrestformat": "json"}
        form |= {name: text for key in arguments for name, text in _fields(key, arguments[key])}
        tries = 1 if function is Function.SEND else _THROTTLED_TRIES
        while True:
            reply = self._transport.request(
                "POST", f"{self.site_url}/webservice/rest/server.php", data=form
            )
            tries -= 1
            asked = asked_wait(reply)
            wait = _THROTTLED_TRIES - tries if asked is None else asked
            if reply.status_code != 429 or not tries or wait > _LONGEST_WAIT:
                return reply
            sleep(wait)


def options(**values: object) -> list[dict[str, object]]:
    return [{"name": name, "value": value} for name, value in values.items()]


def grant(*capabilities: str) -> str:
    return _("A Moodle admin must allow the token's role: %s.") % ", ".join(capabilities)


def no_entry() -> str:
    cure = grant("moodle/course:view", "moodle/course:viewhiddencourses")
    return _("The course was deleted in Moodle, or the token may not enter it.") + " " + cure


def _fields(name: str, value: Any) -> Iterator[tuple[str, str]]:
    """Nested values as PHP reads them from a form."""
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _fields(f"{name}[{key}]", inner)
    else:
        yield name, str(value)


def _body_of(reply: Response) -> bytes:
    status = reply.status_code
    if status == 200:
        return reply.content
    if status >= 500 or status in (408, 429):
        failure = NotTakenError if status == 429 else PassingError
        raise failure(
            _("Moodle is busy or down (HTTP %d).") % status, retry_after=asked_wait(reply)
        )
    if status == 403:
        raise LastingError(
            _(
                "Moodle's web services are off, or a firewall blocks them. A Moodle admin switches "
                "them on under Advanced features, and REST under Server > Web services."
            )
        )
    raise LastingError(
        _("Moodle's web services are not at the platform's issuer address (HTTP %d).") % status
    )


def _error_for(function: Function, failure: Failure) -> CourselightError:
    code = failure.errorcode
    if code in _PASSING:
        return PassingError(_("Moodle is not available just now: %s") % failure.message)
    if code == "invalidtoken":
        text = _("Moodle does not know the token. A Courselight admin must enter a new one.")
    elif code == "accessexception":
        text = _(
            "Moodle refuses %s. The token has expired, its service lacks this function, or its "
            "account is not an authorised user of the service or lacks webservice/rest:use."
        )
        text %= function
    elif code in _NO_ENTRY:
        text = no_entry()
    elif code in _NO_CAPABILITY and (capabilities := lacking(function, failure.message)):
        text = _("Moodle refuses %s.") % function + " " + grant(*capabilities)
    else:
        said = {"function": function, "code": code, "message": failure.message[:300]}
        return UnforeseenError(_("%(function)s failed: %(message)s (%(code)s)") % said, code)
    return RefusedError(text, code)
