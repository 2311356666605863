"""Staff's pages about students who may need help."""

from flask import Blueprint, render_template, request

from courselight.i18n import N_
from courselight.services.access import Permission, Viewer
from courselight.services.features import Feature
from courselight.services.site import Site
from courselight.services.warnings import students
from courselight.web.areas import Tab
from courselight.web.guards import for_course

blueprint = Blueprint("warnings", __name__, url_prefix="/students")
tabs = [Tab(10, N_("Students"), "warnings.this_week")]

_for_staff = for_course(Permission.SEE_STUDENTS, Feature.WARNINGS)


@blueprint.get("")
@_for_staff
def this_week(site: Site, viewer: Viewer) -> str:
    week = students.weekly_list(site, viewer, request.args.get("page", 1, int))
    return render_template("warnings/this_week.html", week=week)


@blueprint.get("/all")
@_for_staff
def everyone(site: Site, viewer: Viewer) -> str:
    search = request.args.get("name", "")
    found = students.class_list(site, viewer, search, request.args.get("page", 1, int))
    return render_template("warnings/everyone.html", found=found, search=search)


@blueprint.get("/<int:person_id>")
@_for_staff
def student(site: Site, viewer: Viewer, person_id: int) -> str:
    report = students.student_report(site, viewer, person_id)
    return render_template("warnings/student.html", report=report)
