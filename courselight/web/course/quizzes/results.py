"""Results, their release and extensions, for staff."""

from flask import g, render_template, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, Field

from courselight.errors import InputError
from courselight.i18n import N_, _
from courselight.practice.quizzes.plan import Allowance
from courselight.services.access import Viewer
from courselight.services.quizzes import extensions
from courselight.services.quizzes.catalogue import find_exam
from courselight.services.quizzes.editing import set_released
from courselight.services.quizzes.export import export_results
from courselight.services.quizzes.results import results_of, student_outcome
from courselight.services.site import Site
from courselight.store.tables.looks import Act
from courselight.web.course.quizzes.area import blueprint, for_instructors, for_markers
from courselight.web.downloads import as_download
from courselight.web.forms import RowId, asked_page, read_form
from courselight.web.guards import shows
from courselight.web.notices import redirect_with_notice
from courselight.web.searches import redirect_to_results, searched_words


class Student(BaseModel):
    person: RowId = Field(title=N_("Student"))
    remove: bool = False


@blueprint.get("/<key>/results")
@for_markers
@shows(Act.QUIZ_RESULTS)
def class_results(site: Site, viewer: Viewer, key: str) -> str:
    search = searched_words()
    results = results_of(site, viewer, key, search, asked_page())
    return render_template("quizzes/results.html", results=results, search=search)


@blueprint.post("/<key>/results")
@for_markers
def find_result(site: Site, viewer: Viewer, key: str) -> ResponseReturnValue:
    return redirect_to_results(".class_results", key=key)


@blueprint.get("/<key>/results.csv")
@for_markers
@shows(Act.RESULTS_FILE)
def export(site: Site, viewer: Viewer, key: str) -> ResponseReturnValue:
    return as_download(export_results(site, viewer, key), "results.csv")


@blueprint.get("/<key>/results/<int:attempt_id>")
@for_markers
@shows(Act.QUIZ_ATTEMPT)
def student_result(site: Site, viewer: Viewer, key: str, attempt_id: int) -> str:
    quiz, person, attempt, outcome = student_outcome(site, viewer, key, attempt_id)
    g.looked_at = person.id
    return render_template(
        "quizzes/student_result.html", quiz=quiz, person=person, attempt=attempt, outcome=outcome
    )


@blueprint.post("/<key>/release")
@for_instructors
def release(site: Site, viewer: Viewer, key: str) -> ResponseReturnValue:
    set_released(site, viewer, key, released="withdraw" not in request.form)
    return redirect_with_notice(url_for(".show", key=key), _("Saved."))


@blueprint.get("/<key>/extensions")
@for_markers
def list_extensions(site: Site, viewer: Viewer, key: str) -> str:
    return _extensions_page(site, viewer, key)


@blueprint.post("/<key>/extensions")
@for_markers
def extend(site: Site, viewer: Viewer, key: str) -> ResponseReturnValue:
    try:
        student = read_form(Student)
        allowance = None if student.remove else read_form(Allowance)
        extensions.set_extension(site, viewer, key, student.person, allowance)
    except InputError as error:
        return _extensions_page(site, viewer, key, str(error)), 400
    return redirect_with_notice(url_for(".list_extensions", key=key), _("Saved."))


def _extensions_page(site: Site, viewer: Viewer, key: str, error: str = "") -> str:
    with site.database.read() as session:
        quiz = find_exam(session, viewer, key)
        return render_template(
            "quizzes/extensions.html",
            quiz=quiz,
            students=extensions.class_list(session, viewer),
            given=extensions.list_extensions(session, viewer, quiz),
            error=error,
        )
