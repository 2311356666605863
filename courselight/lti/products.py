"""Where Moodle and Canvas keep their LTI endpoints."""

import json
import re
from urllib.parse import urlsplit

from courselight.addresses import origin_of
from courselight.lti.registration import PlatformDetails

# Every hosted school shares these, and a self-hosted Canvas uses the first unless told otherwise.
_CANVAS_ISSUER = "https://canvas.instructure.com"
_CANVAS_SIGN_ON = {
    _CANVAS_ISSUER: "https://sso.canvaslms.com",
    "https://canvas.beta.instructure.com": "https://sso.beta.canvaslms.com",
    "https://canvas.test.instructure.com": "https://sso.test.canvaslms.com",
}
_CANVAS_SERVICE_URL = re.compile(r"/api/lti/courses/(\d+)/")


def is_shared_canvas_site(url: str) -> bool:
    """Whether `url` is on a site common to all hosted schools, and so is no school's own."""
    return origin_of(url) in (*_CANVAS_SIGN_ON, *_CANVAS_SIGN_ON.values())


def is_hosted_canvas(url: str) -> bool:
    return (urlsplit(url).hostname or "").endswith((".instructure.com", ".canvaslms.com"))


def canvas_details(site: str, client_id: str, *, self_hosted: bool) -> PlatformDetails:
    """`site` is the origin that the school's people open."""
    stage = next((name for name in ("beta", "test") if f".{name}.instructure.com" in site), None)
    issuer = f"https://canvas.{stage}.instructure.com" if stage else _CANVAS_ISSUER
    host = site if self_hosted else _CANVAS_SIGN_ON[issuer]
    return PlatformDetails(
        issuer=issuer,
        client_id=client_id,
        auth_url=f"{host}/api/lti/authorize_redirect",
        token_url=f"{host}/login/oauth2/token",
        jwks_url=f"{host}/api/lti/security/jwks",
        name=urlsplit(site).netloc,
        sites=(site,),
    )


def canvas_course_id(roster_url: str | None, gradebook_url: str | None) -> str | None:
    """Canvas's number for a course, from addresses in a launch that no teacher can edit."""
    found = _CANVAS_SERVICE_URL.search(f"{roster_url} {gradebook_url}")
    return found[1] if found else None


def moodle_activity_url(issuer: str, message_hint: str) -> str | None:
    """A fresh launch of the same activity. Moodle forgets a hint once it has answered it."""
    try:
        return f"{issuer}/mod/lti/launch.php?id={int(json.loads(message_hint)['cmid'])}"
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        return None
