"""The instructor's choices about practice, and the exam dates."""

from datetime import date

from flask import Blueprint, render_template, url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, Field

from courselight.errors import InputError
from courselight.i18n import _
from courselight.practice.strategies import REST_MINUTES, Strategy
from courselight.services.access import SMALLEST_GROUP, Permission, Viewer
from courselight.services.features import Feature
from courselight.services.practice import settings
from courselight.services.practice.topics import topic_titles
from courselight.services.site import Site
from courselight.web.forms import read_form
from courselight.web.guards import for_course
from courselight.web.notices import redirect_with_notice

blueprint = Blueprint("practice_settings", __name__, url_prefix="/practice/settings")

for_instructors = for_course(Permission.CONFIGURE, Feature.PRACTICE)


class OptionsForm(BaseModel):
    anonymous: bool = False
    show_class_figures: bool = False
    competition: bool = False
    strategy: Strategy = Field(Strategy.MEMORY, title="Repeats")
    rest_minutes: int = Field(REST_MINUTES, title="Rest after a wrong answer")


class ExamForm(BaseModel):
    title: str = ""
    day: date = Field(title="Day")
    topics: list[str]


@blueprint.get("/")
@for_instructors
def form(site: Site, viewer: Viewer) -> ResponseReturnValue:
    return _page(site, viewer)


@blueprint.post("/")
@for_instructors
def save(site: Site, viewer: Viewer) -> ResponseReturnValue:
    chosen = None
    try:
        chosen = settings.PracticeSettings(**dict(read_form(OptionsForm)))
        settings.save_practice_settings(site, viewer, chosen)
    except InputError as error:
        return _page(site, viewer, chosen, str(error)), 400
    return redirect_with_notice(url_for(".form"), _("Saved."))


@blueprint.post("/exams")
@for_instructors
def add_exam(site: Site, viewer: Viewer) -> ResponseReturnValue:
    try:
        exam = read_form(ExamForm)
        settings.add_exam_date(site, viewer, exam.title, exam.day, exam.topics)
    except InputError as error:
        return _page(site, viewer, error=str(error)), 400
    return redirect_with_notice(url_for(".form"), _("The exam date is added."))


@blueprint.post("/exams/<int:exam_id>/remove")
@for_instructors
def remove_exam(site: Site, viewer: Viewer, exam_id: int) -> ResponseReturnValue:
    settings.remove_exam_date(site, viewer, exam_id)
    return redirect_with_notice(url_for(".form"), _("The exam date is removed."))


def _page(
    site: Site, viewer: Viewer, chosen: settings.PracticeSettings | None = None, error: str = ""
) -> str:
    with site.database.read() as session:
        stored = settings.practice_settings(session, viewer.course.id)
        return render_template(
            "practice_settings/form.html",
            settings=chosen or stored,
            exams=stored.exams,
            topics=topic_titles(session, viewer.course.id),
            binding=settings.anonymity_is_binding(session, viewer.course.id),
            fit=settings.latest_fit(session, viewer.course.id),
            today=viewer.course.day_of(site.now()),
            longest_rest=settings.LONGEST_REST_MINUTES,
            longest_title=settings.LONGEST_TITLE,
            smallest_group=SMALLEST_GROUP,
            error=error,
        )
