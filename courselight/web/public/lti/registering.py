"""What a platform reads or calls to register us."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from courselight.errors import InputError, PassingError
from courselight.i18n import _
from courselight.lti.diagnosis import no_launch_yet
from courselight.lti.tool_description import ToolUrls, canvas_configuration
from courselight.services.lti.invitations import accept_invitation
from courselight.services.lti.tool_keys import public_key_set
from courselight.services.site import Site
from courselight.web.guards import public
from courselight.web.headers import allow_any_frame

blueprint = Blueprint("registering", __name__)


@blueprint.get("/jwks")
@public
def jwks(site: Site) -> ResponseReturnValue:
    return public_key_set(site)


@blueprint.get("/canvas.json")
@public
def canvas_json(site: Site) -> ResponseReturnValue:
    return canvas_configuration(ToolUrls(site.settings.origin))


@blueprint.get("/logo.svg")
@public
def logo(site: Site) -> ResponseReturnValue:
    headers = {"Content-Type": "image/svg+xml", "Cache-Control": "max-age=86400"}
    return render_template("layouts/_mark.svg"), headers


@blueprint.get("/register")
@public
def register(site: Site) -> ResponseReturnValue:
    asked = request.args
    if not asked.get("openid_configuration"):
        raise InputError(_("Paste this link into your LMS's form for dynamic registration."))
    try:
        platform = accept_invitation(
            site,
            asked.get("invitation", ""),
            asked["openid_configuration"],
            asked.get("registration_token", ""),
        )
    except PassingError as error:  # the address that was given is at fault, not this server
        raise InputError(str(error)) from None
    allow_any_frame()
    return render_template("lti/registered.html", next_step=no_launch_yet(platform).cure)
