"""A student's own habits, and the ways to put them right."""

from collections.abc import Callable, Collection, Mapping

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from courselight.analytics.styles.vocabulary import DIMENSIONS, LARGEST_SCORE
from courselight.errors import InputError
from courselight.i18n import _
from courselight.services.access import Permission, Viewer
from courselight.services.features import Feature
from courselight.services.site import Site
from courselight.services.styles import questionnaire
from courselight.services.styles.schedule import queue_due_analyses
from courselight.services.styles.scores import give_scores, withdraw_scores
from courselight.services.styles.students import own_habits
from courselight.store.tables.styles import Origin
from courselight.web.guards import for_course
from courselight.web.notices import redirect_with_notice

blueprint = Blueprint("student", __name__, url_prefix="/mine")
_for_student = for_course(Permission.SEE_OWN_PROGRESS, Feature.STYLES)


@blueprint.get("/")
@_for_student
def mine(site: Site, viewer: Viewer) -> str:
    habits = own_habits(site, viewer)
    if habits.run is None:
        queue_due_analyses(site, viewer.course.id)
    return render_template("styles/mine.html", habits=habits)


@blueprint.route("/correct", methods=["GET", "POST"])
@_for_student
def correct(site: Site, viewer: Viewer) -> ResponseReturnValue:
    return _form(site, viewer, Origin.CORRECTION, _scores)


@blueprint.route("/index", methods=["GET", "POST"])
@_for_student
def index(site: Site, viewer: Viewer) -> ResponseReturnValue:
    return _form(site, viewer, Origin.INDEX, _scores)


@blueprint.route("/questions", methods=["GET", "POST"])
@_for_student
def questions(site: Site, viewer: Viewer) -> ResponseReturnValue:
    def scores() -> Mapping[str, float]:
        return questionnaire.scores_from(_chosen(questionnaire.CHOICES, most=1))

    return _form(site, viewer, Origin.QUESTIONS, scores)


@blueprint.post("/withdraw")
@_for_student
def withdraw(site: Site, viewer: Viewer) -> ResponseReturnValue:
    withdraw_scores(site, viewer)
    return redirect_with_notice(url_for(".mine"), _("Your answers and scores were removed."))


def _form(
    site: Site, viewer: Viewer, origin: Origin, read: Callable[[], Mapping[str, float]]
) -> ResponseReturnValue:
    error = None
    if request.method == "POST":
        try:
            give_scores(site, viewer, origin, read())
            return redirect_with_notice(url_for(".mine"), _("Saved."))
        except InputError as fault:
            error = str(fault)
    page = render_template(f"styles/{origin}.html", error=error, questionnaire=questionnaire)
    return page, 400 if error else 200


def _scores() -> Mapping[str, float]:
    return _chosen(DIMENSIONS, most=LARGEST_SCORE)


def _chosen(names: Collection[str], most: int) -> dict[str, int]:
    offered = {str(number): number for number in range(-most, most + 1)}
    sent = {name: request.form[name] for name in names if request.form.get(name)}
    if not offered.keys() >= set(sent.values()):
        raise InputError(_("Choose among the options on this page."))
    return {name: offered[text] for name, text in sent.items()}
