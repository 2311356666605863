"""What is held about the viewer, and a student's choice to be left out of analysis."""

from flask import Blueprint, render_template, url_for
from flask.typing import ResponseReturnValue

from courselight.i18n import _
from courselight.services.access import Permission, Viewer
from courselight.services.privacy import opting
from courselight.services.privacy.own_data import own_data, own_export, own_kind
from courselight.services.site import Site
from courselight.web.downloads import as_download
from courselight.web.guards import for_course
from courselight.web.notices import redirect_with_notice

blueprint = Blueprint("my_data", __name__, url_prefix="/my-data")

_for_anyone = for_course(Permission.ENTER)
_for_students = for_course(Permission.SEE_OWN_PROGRESS)


@blueprint.get("")
@_for_anyone
def index(site: Site, viewer: Viewer) -> str:
    return render_template("my_data/index.html", own=own_data(site, viewer))


@blueprint.get("/kinds/<key>")
@_for_anyone
def kind(site: Site, viewer: Viewer, key: str) -> str:
    return render_template("my_data/kind.html", own=own_kind(site, viewer, key))


@blueprint.get("/download")
@_for_anyone
def download(site: Site, viewer: Viewer) -> ResponseReturnValue:
    return as_download(own_export(site, viewer), "my-data.zip")


@blueprint.get("/opt-out")
@_for_students
def confirm(site: Site, viewer: Viewer) -> str:
    return render_template("my_data/opt_out.html")


@blueprint.post("/opt-out")
@_for_students
def opt_out(site: Site, viewer: Viewer) -> ResponseReturnValue:
    opting.opt_out(site, viewer)
    return redirect_with_notice(url_for(".index"), _("Your choice is saved."))


@blueprint.post("/opt-in")
@_for_students
def opt_in(site: Site, viewer: Viewer) -> ResponseReturnValue:
    opting.opt_in(site, viewer)
    return redirect_with_notice(url_for(".index"), _("Your choice is saved."))
