"""Turning a platform's HTTP reply into data, or into an error that says whether to try again."""

from typing import TypeVar

import nh3
from pydantic import TypeAdapter, ValidationError
from requests import Response

from courselight.errors import LastingError, PassingError
from courselight.i18n import _
from courselight.lti.messages import first_fault
from courselight.text import cleaned
from courselight.transport import asked_wait

Parsed = TypeVar("Parsed")


class PlatformRefusedError(LastingError):
    def __init__(self, reply: Response) -> None:
        self.status, self.body = reply.status_code, reply.text
        super().__init__(
            _("The LMS refused (HTTP %(status)d). %(text)s")
            % {"status": self.status, "text": _platform_words(reply)}
        )


def accepted(reply: Response) -> Response:
    status = reply.status_code
    if status < 300:
        return reply
    # Older Canvas throttles with a 403.
    if status >= 500 or status in (408, 429) or "Rate Limit Exceeded" in reply.text:
        busy = _("The LMS is busy or down (HTTP %d).") % status
        raise PassingError(busy, retry_after=asked_wait(reply))
    raise PlatformRefusedError(reply)


def parsed(reply: Response, shape: type[Parsed]) -> Parsed:
    try:
        return TypeAdapter(shape).validate_json(accepted(reply).content)
    except ValidationError as invalid:
        # Often a maintenance page sent with status 200.
        raise PassingError(_("The LMS's reply makes no sense: %s") % first_fault(invalid)) from None


def _platform_words(reply: Response) -> str:
    if reply.is_redirect:
        return _("It redirects to another address; use the final one.")
    text = reply.text
    if "<html" in text[:500].lower():
        text = nh3.clean(text, tags=set(), clean_content_tags={"head", "script", "style", "nav"})
    return "" if text == "[]" else " ".join(cleaned(text).split())[:300]
