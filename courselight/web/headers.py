"""Security headers on every response."""

from flask import Response, g, request

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "font-src 'self'; connect-src 'self'; base-uri 'none'"
)


def allow_any_frame() -> None:
    """For a page with nobody's data and nothing to press, shown before we know who frames it."""
    g.any_frame = True


def allow_frames_from(origins: list[str]) -> None:
    g.framed_by = origins


def allow_forms_to(*origins: str) -> None:
    """Let this page's forms lead to the LMS, directly or by a redirect."""
    g.form_origins = " ".join(origins)


def add_security_headers(response: Response) -> Response:
    policy = f"{_POLICY}; form-action 'self' {g.get('form_origins', '')}".rstrip()
    if "framed_by" in g or "any_frame" not in g:
        policy += "; frame-ancestors " + (" ".join(g.get("framed_by", ())) or "'none'")
    response.headers.setdefault("Content-Security-Policy", policy)
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    if request.endpoint != "static":
        response.headers.setdefault("Cache-Control", "no-store")
    return response
