"""A line of confirmation on the page after a redirect. It needs no cookie."""

from urllib.parse import urlencode

from flask import redirect, request
from itsdangerous import BadData, URLSafeTimedSerializer
from werkzeug import Response

from courselight.web.guards import current_site

_LIFE_SECONDS = 30


def redirect_with_notice(path: str, notice: str) -> Response:
    """`notice` travels in the URL and so into proxies' logs: name nobody in it."""
    query = urlencode({"notice": _signer().dumps(notice)})
    return redirect(f"{path}{'&' if '?' in path else '?'}{query}", 303)


def current_notice() -> str | None:
    if "notice" not in request.args:
        return None
    try:
        return str(_signer().loads(request.args["notice"], max_age=_LIFE_SECONDS))
    except BadData:
        return None


def _signer() -> URLSafeTimedSerializer:
    return URLSafeTimedSerializer(current_site().vault.key_for("notices"))
