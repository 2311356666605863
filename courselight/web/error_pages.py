"""Every failure as a page that says what happened."""

import logging

from flask import Flask, g, jsonify, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from courselight import errors
from courselight.i18n import N_, _
from courselight.store.outages import Outage, outage_behind
from courselight.web.headers import allow_any_frame

log = logging.getLogger(__name__)

_STATUSES: dict[type[errors.CourselightError], int] = {
    errors.NotAllowedError: 403,
    errors.NotFoundError: 404,
    errors.LastingError: 409,
    errors.PassingError: 503,
}
_TITLES = {
    401: N_("Open this from your course"),
    403: N_("Not allowed"),
    404: N_("Not found"),
    500: N_("Something went wrong"),
    503: N_("Try again in a moment"),
}
_WORDINGS = {
    404: N_("There is no page at this address."),
    413: N_("That is larger than this page accepts. Nothing was saved."),
    500: N_("The fault is ours and has been logged. Please try again."),
}
_OUTAGES = {
    Outage.DISK_FULL: N_(
        "The server's disk is full, so Courselight cannot save anything just now. What was saved "
        "before is safe. Reload this page later, and tell your administrator if it goes on."
    ),
    Outage.UNAVAILABLE: N_(
        "Courselight cannot reach its database just now. What was saved before is safe. "
        "Reload this page in a moment."
    ),
}


def register_error_pages(app: Flask) -> None:
    app.register_error_handler(errors.CourselightError, _expected)
    app.register_error_handler(HTTPException, _http)
    app.register_error_handler(Exception, _outage)


def _expected(error: errors.CourselightError) -> ResponseReturnValue:
    status = next((code for kind, code in _STATUSES.items() if isinstance(error, kind)), 400)
    return _page(status, str(error))


def _http(error: HTTPException) -> ResponseReturnValue:
    status = error.code or 500
    return _page(status, _(_WORDINGS[status]) if status in _WORDINGS else error.description or "")


def _outage(error: Exception) -> ResponseReturnValue:
    outage = outage_behind(error)
    if outage is None:
        raise error  # Flask logs it and asks for the 500 page
    # One line and no traceback, as every request meets the same.
    cause = str(getattr(error, "orig", error)).partition("\n")[0]
    log.error("A request was turned away (%s): %s", outage.name, cause)
    return _page(503, _(_OUTAGES[outage]))


def _page(status: int, message: str) -> ResponseReturnValue:
    if request.accept_mimetypes.best == "application/json":
        return jsonify(error=message), status
    if "admin" not in g:
        allow_any_frame()
    title = _(_TITLES.get(status, N_("That did not work")))
    return render_template("error.html", title=title, message=message), status
