"""A teacher's own connection to Canvas. Its controls appear on the Data page."""

from flask import Blueprint, g, render_template, url_for
from flask.typing import ResponseReturnValue

from courselight.i18n import _
from courselight.services.access import Permission, Viewer
from courselight.services.canvas import consent
from courselight.services.site import Site
from courselight.web.guards import current_site, for_course, shows
from courselight.web.notices import redirect_with_notice

blueprint = Blueprint("canvas_connection", __name__, url_prefix="/canvas")


@blueprint.app_template_global()
def canvas_connection() -> consent.Connection | None:
    return consent.connection(current_site(), g.viewer)


@blueprint.get("")
@for_course(Permission.SEE_STUDENTS)
@shows(None)
def index(site: Site, viewer: Viewer) -> ResponseReturnValue:
    """For assistants too, who have no Data page and yet send messages."""
    return render_template("canvas/connection.html")


@blueprint.post("/disconnect")
@for_course(Permission.SEE_STUDENTS)
def disconnect(site: Site, viewer: Viewer) -> ResponseReturnValue:
    consent.disconnect(site, viewer)
    back = "data.index" if viewer.can(Permission.CONFIGURE) else ".index"
    return redirect_with_notice(url_for(back), _("Disconnected from Canvas."))
