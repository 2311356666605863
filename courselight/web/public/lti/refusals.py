"""The page for a launch that cannot go on."""

from flask import current_app, render_template, request
from flask.typing import ResponseReturnValue

from courselight.lti.key_sets import SECONDS_PER_FETCH
from courselight.lti.refusals import LaunchRefusedError, Refusal
from courselight.web.headers import allow_any_frame


def refusal_page(error: LaunchRefusedError, new_window: str | None = None) -> ResponseReturnValue:
    refusal = error.refusal
    current_app.logger.info("Launch refused: %s", refusal.name)
    allow_any_frame()
    delayed = refusal is Refusal.KEYS_DELAYED
    page = render_template(
        "lti/refused.html",
        refusal=refusal,
        detail=error.detail,
        new_window=new_window,
        repost=request.form if delayed else None,
        seconds=SECONDS_PER_FETCH,
    )
    return page, refusal.status, {"Retry-After": str(SECONDS_PER_FETCH)} if delayed else {}
