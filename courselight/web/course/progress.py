"""The student's own page."""

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from courselight.errors import InputError
from courselight.i18n import N_, _
from courselight.services.access import Permission, Viewer
from courselight.services.features import Feature
from courselight.services.site import Site
from courselight.services.warnings.corrections import send_correction
from courselight.services.warnings.own_page import own_page
from courselight.web.areas import Tab
from courselight.web.guards import for_course
from courselight.web.notices import redirect_with_notice

blueprint = Blueprint("progress", __name__, url_prefix="/progress")
tabs = [Tab(35, N_("My progress"), "progress.mine")]

_for_students = for_course(Permission.SEE_OWN_PROGRESS, Feature.WARNINGS)


@blueprint.get("")
@_for_students
def mine(site: Site, viewer: Viewer) -> str:
    return _page(site, viewer)


@blueprint.post("")
@_for_students
def correct(site: Site, viewer: Viewer) -> ResponseReturnValue:
    try:
        send_correction(
            site, viewer, request.form.get("seen", 0, int), request.form.get("text", "")
        )
    except InputError as error:
        return _page(site, viewer, str(error)), 400
    return redirect_with_notice(url_for(".mine"), _("Thank you. Your instructor has your note."))


def _page(site: Site, viewer: Viewer, error: str | None = None) -> str:
    return render_template("warnings/my_progress.html", own=own_page(site, viewer), error=error)
