"""The student's practice pages."""

from datetime import datetime, timedelta
from functools import lru_cache
from typing import Annotated, Any, Literal

from babel import Locale
from babel.dates import format_timedelta
from flask import (
    Blueprint,
    g,
    get_template_attribute,
    redirect,
    render_template,
    request,
    url_for,
)
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, Field

from courselight.errors import InputError
from courselight.i18n import N_, _, current_locale
from courselight.practice import markdown
from courselight.practice.daily_time import MINUTES_ON_OFFER
from courselight.practice.planning import SESSION_LENGTH, Aim
from courselight.practice.steps import Asked
from courselight.practice.strategies import Strategy
from courselight.services.access import Permission, Viewer
from courselight.services.features import Feature
from courselight.services.practice import answering
from courselight.services.practice.daily_time import set_daily_minutes
from courselight.services.practice.importance import own_ratings, rate_questions
from courselight.services.practice.overview import overview
from courselight.services.practice.starting import start_session
from courselight.services.site import Site
from courselight.web.areas import Tab
from courselight.web.forms import RowId, by_script, read_form
from courselight.web.guards import current_site, for_course
from courselight.web.notices import redirect_with_notice

blueprint = Blueprint("practice", __name__, url_prefix="/practice")
blueprint.add_app_template_filter(markdown.render, "markdown")
blueprint.add_app_template_filter(markdown.render_phrase, "markdown_phrase")
tabs = [Tab(30, N_("Practice"), "practice.home")]

_MINUTE = timedelta(minutes=1)

for_practice = for_course(Permission.PRACTISE, Feature.PRACTICE)


class Start(BaseModel):
    aim: Literal["due", "extra", "missed", "ahead"] = "due"
    topic: str | None = None
    among: RowId | None = None


class DailyTime(BaseModel):
    minutes: int = Field(title="Minutes a day")


class Ratings(BaseModel):
    """Each is `QUESTION:VALUE`."""

    ratings: list[Annotated[str, Field(pattern=r"^[0-9]{1,10}:[0-9]$")]]


@blueprint.get("/")
@for_practice
def home(site: Site, viewer: Viewer) -> ResponseReturnValue:
    return render_template(
        "practice/home.html",
        overview=overview(site, viewer, request.args.get("topic")),
        most=SESSION_LENGTH,
        minutes_on_offer=[(minutes, minutes) for minutes in MINUTES_ON_OFFER],
    )


@blueprint.post("/daily-time")
@for_practice
def set_daily_time(site: Site, viewer: Viewer) -> ResponseReturnValue:
    set_daily_minutes(site, viewer, read_form(DailyTime).minutes)
    return redirect_with_notice(url_for(".home"), _("Saved."))


@blueprint.post("/sessions")
@for_practice
def start(site: Site, viewer: Viewer) -> ResponseReturnValue:
    form = read_form(Start)
    session_id = start_session(site, viewer, Aim(form.aim), form.topic, form.among)
    if session_id is None:
        return redirect(url_for(".home", topic=form.topic), 303)
    return redirect(url_for(".resume", session_id=session_id), 303)


@blueprint.get("/sessions/<int:session_id>")
@for_practice
def resume(site: Site, viewer: Viewer, session_id: int) -> ResponseReturnValue:
    state = answering.resume(site, viewer, session_id)
    if isinstance(state, Asked):
        return _step_page(state)
    standing = overview(site, viewer, state.topic_key)
    rated = standing.settings.strategy is Strategy.UTILITY
    ratings = own_ratings(site, viewer, state.question_ids) if rated else None
    return render_template(
        "practice/summary.html", summary=state, overview=standing, ratings=ratings
    )


@blueprint.post("/sessions/<int:session_id>/ratings")
@for_practice
def rate(site: Site, viewer: Viewer, session_id: int) -> ResponseReturnValue:
    pairs = (rating.split(":") for rating in read_form(Ratings).ratings)
    rate_questions(site, viewer, {int(question): int(value) for question, value in pairs})
    return redirect_with_notice(url_for(".resume", session_id=session_id), _("Thank you."))


@blueprint.get("/sessions/<int:session_id>/<int:position>")
@for_practice
def step(site: Site, viewer: Viewer, session_id: int, position: int) -> ResponseReturnValue:
    return _step_page(answering.show_step(site, viewer, session_id, position))


@blueprint.post("/sessions/<int:session_id>/<int:position>")
@for_practice
def answer(site: Site, viewer: Viewer, session_id: int, position: int) -> ResponseReturnValue:
    """The page's script gets the feedback and the next question in one reply."""
    try:
        fields = request.form.to_dict(flat=False)
        feedback = answering.answer(site, viewer, session_id, position, fields)
    except InputError as error:
        if by_script():
            raise
        return _step_page(answering.show_step(site, viewer, session_id, position), str(error)), 400
    if by_script():
        return {"html": get_template_attribute("practice/_step.html", "reply")(feedback)}
    return redirect(url_for(".step", session_id=session_id, position=position), 303)


@blueprint.app_template_global()
def question_macro(question_type: str, name: str) -> Any:
    """Far cheaper than an `import` inside a macro, which Jinja repeats on every call."""
    return get_template_attribute(f"practice/types/{question_type}.html", name)


@blueprint.app_template_filter()
def return_time(due_at: datetime, rests: bool) -> str | None:
    """Such as "in 20 minutes" or "tomorrow", by the course's calendar. None if it is due."""
    now, zone = current_site().now(), g.viewer.course.zone
    if rests:
        return (
            _in_words(max(round((due_at - now) / _MINUTE), 1) * _MINUTE, current_locale())
            if due_at > now
            else None
        )
    days = due_at.astimezone(zone).date() - now.astimezone(zone).date()
    if days.days <= 1:
        return _("tomorrow") if days.days == 1 else None
    return _in_words(days, current_locale())


@lru_cache(maxsize=1024)
def _in_words(wait: timedelta, locale: Locale) -> str:
    return format_timedelta(wait, "minute", threshold=2, add_direction=True, locale=locale)


def _step_page(state: Asked | answering.Feedback, error: str = "") -> str:
    if isinstance(state, Asked):
        return render_template("practice/step.html", asked=state, error=error)
    return render_template("practice/step.html", feedback=state, error=error)
