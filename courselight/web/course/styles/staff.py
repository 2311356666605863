"""The class's habits beside the course's material, how they were found, and uploading scores."""

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from courselight.errors import InputError
from courselight.i18n import _, ngettext
from courselight.services.access import Permission, Viewer
from courselight.services.features import Feature
from courselight.services.site import Site
from courselight.services.styles.classes import class_habits
from courselight.services.styles.schedule import queue_due_analyses
from courselight.services.styles.scores import LARGEST_FILE, upload_scores
from courselight.services.styles.students import student_habits
from courselight.store.tables.looks import Act
from courselight.web.guards import for_course, shows
from courselight.web.notices import redirect_with_notice

blueprint = Blueprint("staff", __name__)
_for_staff = for_course(Permission.SEE_STUDENTS, Feature.STYLES)


@blueprint.get("/")
@_for_staff
@shows(Act.HABIT_GROUPS)
def overview(site: Site, viewer: Viewer) -> str:
    habits = class_habits(site, viewer)
    if habits.run is None:
        queue_due_analyses(site, viewer.course.id)
    return render_template("styles/class.html", habits=habits)


@blueprint.get("/method")
@_for_staff
@shows(None)
def method(site: Site, viewer: Viewer) -> str:
    return render_template("styles/method.html", habits=class_habits(site, viewer))


@blueprint.get("/students/<int:person_id>")
@_for_staff
@shows(Act.HABITS_PAGE)
def student(site: Site, viewer: Viewer, person_id: int) -> str:
    person, scales = student_habits(site, viewer, person_id)
    return render_template("styles/student.html", person=person, scales=scales)


@blueprint.route("/scores", methods=["GET", "POST"])
@for_course(Permission.CONFIGURE, Feature.STYLES, max_bytes=2 * LARGEST_FILE)
def upload(site: Site, viewer: Viewer) -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("styles/upload.html", faults=[])
    try:
        if not (file := request.files.get("file")):
            raise InputError(_("Choose a file."))
        count = upload_scores(site, viewer, file.filename or "", file.read())
    except InputError as error:
        return render_template("styles/upload.html", faults=str(error).splitlines()), 400
    saved = ngettext("Saved the scores of %d student.", "Saved the scores of %d students.", count)
    return redirect_with_notice(url_for(".overview"), saved % count)
