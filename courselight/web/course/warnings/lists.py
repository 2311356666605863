"""The week's list, and the other pages about many students."""

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue

from courselight.errors import InputError
from courselight.i18n import _
from courselight.services.access import Viewer
from courselight.services.site import Site
from courselight.services.warnings import preferences, students
from courselight.services.warnings.export import export_class
from courselight.services.warnings.week import weekly_list
from courselight.store.tables.looks import Act
from courselight.web.course.warnings.area import blueprint, for_staff
from courselight.web.downloads import as_download
from courselight.web.forms import asked_page
from courselight.web.guards import shows
from courselight.web.notices import redirect_with_notice
from courselight.web.searches import redirect_to_results, searched_words


@blueprint.get("")
@for_staff
def this_week(site: Site, viewer: Viewer) -> str:
    week = weekly_list(site, viewer, asked_page())
    return render_template("warnings/this_week.html", week=week)


@blueprint.get("/all")
@for_staff
def everyone(site: Site, viewer: Viewer) -> str:
    search = searched_words()
    found = students.class_list(site, viewer, search, asked_page())
    return render_template("warnings/everyone.html", found=found, search=search)


@blueprint.post("/all")
@for_staff
def find(site: Site, viewer: Viewer) -> ResponseReturnValue:
    return redirect_to_results(".everyone")


@blueprint.get("/contacted")
@for_staff
def contacted(site: Site, viewer: Viewer) -> str:
    found = students.contact_list(site, viewer, asked_page())
    return render_template("warnings/contacted.html", found=found)


@blueprint.get("/export.csv")
@for_staff
@shows(Act.CLASS_FILE)
def export(site: Site, viewer: Viewer) -> ResponseReturnValue:
    return as_download(export_class(site, viewer), "students.csv")


@blueprint.get("/preferences")
@for_staff
@shows(None)
def preferences_form(site: Site, viewer: Viewer) -> str:
    return _preferences_page(site, viewer)


@blueprint.post("/preferences")
@for_staff
@shows(None)
def save_preferences(site: Site, viewer: Viewer) -> ResponseReturnValue:
    size, digest = request.form.get("size", 0, int), "digest" in request.form
    try:
        preferences.save_preferences(site, viewer, size, digest=digest)
    except InputError as error:
        return _preferences_page(site, viewer, str(error)), 400
    return redirect_with_notice(url_for(".this_week"), _("Your settings are saved."))


def _preferences_page(site: Site, viewer: Viewer, error: str | None = None) -> str:
    return render_template(
        "warnings/preferences.html",
        chosen=preferences.preferences(site, viewer),
        largest=preferences.LARGEST_SIZE,
        error=error,
    )
