"""Where Canvas sends a teacher after their consent, and where it posts Live Events."""

from flask import Blueprint, current_app, render_template, request
from flask.blueprints import BlueprintSetupState
from flask.typing import ResponseReturnValue

from courselight.errors import InputError
from courselight.i18n import _
from courselight.services.canvas.consent import accept_consent
from courselight.services.canvas.live_events import MAX_EVENT_BYTES, Receiver
from courselight.services.site import Site
from courselight.web.guards import public

blueprint = Blueprint("from_canvas", __name__, url_prefix="/canvas")


@blueprint.record_once
def _add_receiver(state: BlueprintSetupState) -> None:
    state.app.extensions["live_events"] = Receiver(state.app.extensions["site"])


@blueprint.get("/consent")
@public
def consent(site: Site) -> ResponseReturnValue:
    if request.args.get("error") == "access_denied":
        raise InputError(_("You declined, so nothing was connected. You can close this window."))
    if "code" not in request.args:
        raise InputError(
            _(
                "Canvas did not ask for your consent. An admin can check that the API developer "
                "key is on and has every scope that Courselight's console lists."
            )
        )
    course = accept_consent(site, request.args.get("state", ""), request.args["code"])
    return render_template("canvas/connected.html", course=course)


@blueprint.post("/events/<int:platform_id>")
@public
def events(site: Site, platform_id: int) -> ResponseReturnValue:
    request.max_content_length = MAX_EVENT_BYTES
    current_app.extensions["live_events"].receive(platform_id, request.get_data())
    return "", 204
