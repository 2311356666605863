"""Choosing what to take, and beginning it."""

from flask import g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, Field

from courselight.errors import InputError, NotFoundError
from courselight.i18n import N_, _
from courselight.services.access import Viewer
from courselight.services.courses.link_targets import PRACTICE_RULE
from courselight.services.grades.marking import PracticeGrade, practice_grades
from courselight.services.quizzes import overview, starting
from courselight.services.quizzes.briefing import briefing
from courselight.services.site import Site
from courselight.web.course.quizzes.area import blueprint, for_takers, to_attempt
from courselight.web.forms import read_form
from courselight.web.guards import current_site


class SelfTest(BaseModel):
    topics: list[str]
    length: int = Field(10, title=N_("Length"))


@blueprint.get("/")
@for_takers
def home(site: Site, viewer: Viewer) -> str:
    return _home(site, viewer)


@blueprint.get("/link")
@for_takers
def follow_link(site: Site, viewer: Viewer) -> ResponseReturnValue:
    """A relaunch goes straight back into the attempt that it interrupted."""
    try:
        standing = overview.standing_with(site, viewer, request.args.get("key", ""))
    except NotFoundError as error:
        return _home(site, viewer, str(error))
    if standing.running_id:
        return to_attempt(standing.running_id)
    return redirect(url_for(".show", key=standing.quiz.key))


@blueprint.get("/self-test")
@for_takers
def self_test(site: Site, viewer: Viewer) -> str:
    return _self_test_page(site, viewer)


@blueprint.post("/self-test")
@for_takers
def start_self_test(site: Site, viewer: Viewer) -> ResponseReturnValue:
    try:
        form = read_form(SelfTest)
        return to_attempt(starting.start_self_test(site, viewer, form.topics, form.length))
    except InputError as error:
        return _self_test_page(site, viewer, str(error)), 400


@blueprint.get("/<key>/")
@for_takers
def show(site: Site, viewer: Viewer, key: str) -> str:
    standing = overview.standing_with(site, viewer, key)
    told = briefing(site, viewer, standing.quiz)
    return render_template(
        "quizzes/quiz.html", standing=standing, briefing=told, barriers=starting.BARRIERS
    )


@blueprint.post("/<key>/start")
@for_takers
def start(site: Site, viewer: Viewer, key: str) -> ResponseReturnValue:
    return to_attempt(starting.start_quiz(site, viewer, key))


@blueprint.app_template_global()
def graded_practice() -> tuple[str, list[PracticeGrade]]:
    return _(PRACTICE_RULE), practice_grades(current_site(), g.viewer)


def _home(site: Site, viewer: Viewer, error: str = "") -> str:
    found = overview.overview(site, viewer)
    return render_template("quizzes/home.html", overview=found, error=error)


def _self_test_page(site: Site, viewer: Viewer, error: str = "") -> str:
    tests = overview.self_tests(site, viewer)
    return render_template("quizzes/self_test.html", tests=tests, error=error)
