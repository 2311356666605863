"""The course's own address, and the page for those who have no other."""

from flask import Blueprint, redirect, render_template
from flask.typing import ResponseReturnValue

from courselight.services.access import Permission, Viewer
from courselight.services.site import Site
from courselight.web.guards import for_course
from courselight.web.landing import landing_url
from courselight.web.navigation import course_tabs

blueprint = Blueprint("home", __name__)


@blueprint.get("/")
@for_course(Permission.ENTER)
def welcome(site: Site, viewer: Viewer) -> ResponseReturnValue:
    if course_tabs(viewer):
        return redirect(landing_url(viewer))
    return render_template("welcome.html")
