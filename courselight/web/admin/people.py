"""Finding a person or a course, and exporting or erasing them."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, Field

from courselight.errors import InputError, NotFoundError
from courselight.i18n import N_, _
from courselight.services.privacy import erasure, exports, finding, prepared_exports
from courselight.services.site import Site
from courselight.store.tables.sessions import Admin
from courselight.web.areas import Tab
from courselight.web.downloads import as_download
from courselight.web.forms import RowId, read_form
from courselight.web.guards import for_admin, shows
from courselight.web.notices import redirect_with_notice

blueprint = Blueprint("people", __name__, url_prefix="/people")
tabs = [Tab(25, N_("People"), "people.index")]


class LiftingForm(BaseModel):
    number: RowId = Field(title="Number of the erasure")


@blueprint.route("/", methods=["GET", "POST"])
@for_admin()
def index(site: Site, admin: Admin) -> str:
    """The search is posted, so that no name gets into a URL and from there into logs."""
    return _search_page(site, admin, request.form.get("search", ""))


@blueprint.get("/<int:person_id>")
@for_admin()
def person(site: Site, admin: Admin, person_id: int) -> str:
    record = finding.person_record(site, person_id)
    return render_template("admin/people/person.html", record=record)


@blueprint.get("/<int:person_id>/export")
@for_admin()
@shows(None)  # the export records itself
def export_person(site: Site, admin: Admin, person_id: int) -> ResponseReturnValue:
    chunks = exports.export_person(site, person_id, admin.username)
    return as_download(chunks, f"person-{person_id}.zip")


@blueprint.post("/<int:person_id>/erase")
@for_admin()
def erase_person(site: Site, admin: Admin, person_id: int) -> ResponseReturnValue:
    _require_confirmation()
    return _erased(erasure.erase_person(site, person_id, admin.username), _("Erased."))


@blueprint.get("/courses/<int:course>")
@for_admin()
def course(site: Site, admin: Admin, course: int) -> str:
    return render_template(
        "admin/people/course.html",
        record=finding.course_record(site, course),
        export=prepared_exports.latest_export(site, course),
    )


@blueprint.post("/courses/<int:course>/export")
@for_admin()
def export_course(site: Site, admin: Admin, course: int) -> ResponseReturnValue:
    prepared_exports.order_export(site, course)
    return redirect(url_for(".course", course=course), 303)


@blueprint.post("/courses/<int:course>/download")
@for_admin()
def download_course(site: Site, admin: Admin, course: int) -> ResponseReturnValue:
    chunks, size = prepared_exports.download_export(site, course, admin.username)
    return as_download(chunks, f"course-{course}.zip", size)


@blueprint.post("/courses/<int:course>/erase")
@for_admin()
def erase_course(site: Site, admin: Admin, course: int) -> ResponseReturnValue:
    _require_confirmation()
    number = erasure.order_course_erasure(site, course, admin.username)
    return _erased(number, _("The course is closed for good, and its data is being erased."))


@blueprint.post("/lift")
@for_admin()
def lift(site: Site, admin: Admin) -> ResponseReturnValue:
    try:
        erasure.lift_erasure(site, read_form(LiftingForm).number)
    except (InputError, NotFoundError) as refusal:
        return _search_page(site, admin, "", error=refusal), 400
    return redirect_with_notice(url_for(".index"), _("The erasure is lifted."))


def _search_page(site: Site, admin: Admin, search: str, **more: object) -> str:
    found = finding.find(site, search, admin.username)
    return render_template("admin/people/index.html", search=search, found=found, **more)


def _require_confirmation() -> None:
    if "confirmed" not in request.form:
        raise InputError(_("Nothing was erased. Tick the box to confirm."))


def _erased(number: int, outcome: str) -> ResponseReturnValue:
    receipt = _("Note this erasure's number, %d, which is needed to lift it.") % number
    return redirect_with_notice(url_for(".index"), f"{outcome} {receipt}")
