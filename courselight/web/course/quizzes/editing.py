"""Writing an exercise or exam."""

from datetime import datetime
from typing import Any

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict

from courselight.errors import InputError
from courselight.i18n import _
from courselight.practice.quizzes.modes import Mode
from courselight.practice.quizzes.plan import MOST_QUESTIONS, Plan
from courselight.services.access import Viewer
from courselight.services.practice.settings import practice_settings
from courselight.services.quizzes import editing
from courselight.services.quizzes.catalogue import find_quiz
from courselight.services.quizzes.shelves import shelves
from courselight.services.site import Site
from courselight.store.tables.quizzes import Quiz
from courselight.text import cleaned
from courselight.web.course.quizzes.area import blueprint, for_authors
from courselight.web.forms import read_form
from courselight.web.notices import redirect_with_notice

_DRAW = "draw-"  # and a topic's key
_BROWSE = "browse"  # a button that lists a topic's questions, and saves nothing


@blueprint.route("/new/<any(exam, exercise):kind>", methods=["GET", "POST"])
@for_authors
def new(site: Site, viewer: Viewer, kind: str) -> ResponseReturnValue:
    mode = Mode(kind)
    if request.method != "POST":
        return _editor(site, viewer, mode, _fields(viewer, Plan.model_construct(title="")))
    if _BROWSE in request.form:
        return _editor(site, viewer, mode, request.form)
    try:
        key = editing.add_quiz(site, viewer, mode, _read_plan())
    except InputError as error:
        return _editor(site, viewer, mode, request.form, error=str(error)), 400
    return redirect_with_notice(url_for(".show", key=key), _("Saved."))


@blueprint.route("/<key>/edit", methods=["GET", "POST"])
@for_authors
def edit(site: Site, viewer: Viewer, key: str) -> ResponseReturnValue:
    with site.database.read() as session:
        quiz = find_quiz(session, viewer, key)
    if request.method != "POST":
        plan = Plan.model_validate(quiz, from_attributes=True)
        return _editor(site, viewer, quiz.mode, _fields(viewer, plan), quiz)
    if _BROWSE in request.form:
        return _editor(site, viewer, quiz.mode, request.form, quiz)
    try:
        editing.change_quiz(site, viewer, key, _read_plan())
    except InputError as error:
        return _editor(site, viewer, quiz.mode, request.form, quiz, str(error)), 400
    return redirect_with_notice(url_for(".show", key=key), _("Saved."))


@blueprint.post("/<key>/exam-only")
@for_authors
def keep_out_of_practice(site: Site, viewer: Viewer, key: str) -> ResponseReturnValue:
    editing.keep_out_of_practice(site, viewer, key)
    notice = _("Its questions are now exam-only. You can undo that under Questions.")
    return redirect_with_notice(url_for(".show", key=key), notice)


@blueprint.post("/<key>/remove")
@for_authors
def remove(site: Site, viewer: Viewer, key: str) -> ResponseReturnValue:
    editing.remove_quiz(site, viewer, key)
    return redirect_with_notice(url_for(".home"), _("Removed."))


def _read_plan() -> Plan:
    plan = read_form(Plan)
    for name, text in request.form.items():
        if name.startswith(_DRAW) and text.strip():
            count = request.form.get(name, -1, int)
            if not 0 <= count <= MOST_QUESTIONS:
                raise InputError(_("Draw from 0 to %d questions from a topic.") % MOST_QUESTIONS)
            if count:
                plan.draws[cleaned(name.removeprefix(_DRAW))] = count
    return plan


def _fields(viewer: Viewer, plan: Plan) -> MultiDict[str, object]:
    """The plan as its form would send it."""
    values = dict(plan) | {_DRAW + key: count for key, count in plan.draws.items()}
    for name, value in values.items():
        if isinstance(value, datetime):
            values[name] = f"{value.astimezone(viewer.course.zone):%Y-%m-%dT%H:%M}"
    return MultiDict(values)


def _editor(
    site: Site,
    viewer: Viewer,
    mode: Mode,
    values: MultiDict[str, Any],
    quiz: Quiz | None = None,
    error: str = "",
) -> str:
    picked, browsed = map(cleaned, values.getlist("question_keys")), values.get(_BROWSE, "")
    with site.database.read() as session:
        return render_template(
            "quizzes/edit.html",
            exam=mode is Mode.EXAM,
            quiz=quiz,
            values=values,
            error=error,
            shelves=shelves(session, viewer, set(picked), cleaned(browsed)),
            taken=quiz and editing.was_taken(session, quiz),
            anonymous=practice_settings(session, viewer.course.id).anonymous,
        )
