"""The cookies that we set."""

from datetime import timedelta

from flask import request
from werkzeug import Response

from courselight.services.site import Site

SESSION = "courselight_session"  # one for each course, told apart by path, so tabs never mix
ADMIN_SESSION = "courselight_admin"


def set_launch_cookie(
    site: Site, response: Response, name: str, value: str, path: str, life: timedelta | None = None
) -> None:
    """A cookie that works in the LMS's frame even where third-party cookies are blocked."""
    # Secure is the price of that, and some clients drop Secure cookies on plain loopback.
    cross_site = _is_https(site) or request.headers.get("Sec-Fetch-Dest") in ("iframe", "frame")
    response.set_cookie(
        name,
        value,
        path=path,
        max_age=life,
        httponly=True,
        secure=cross_site,
        partitioned=cross_site,
        samesite="None" if cross_site else None,
    )


def clear_launch_cookie(site: Site, response: Response, name: str, path: str) -> None:
    set_launch_cookie(site, response, name, "", path, life=timedelta())


def set_admin_cookie(site: Site, response: Response, token: str) -> None:
    response.set_cookie(
        ADMIN_SESSION, token, path="/admin", httponly=True, secure=_is_https(site), samesite="Lax"
    )


def _is_https(site: Site) -> bool:
    return site.settings.origin.startswith("https:")
