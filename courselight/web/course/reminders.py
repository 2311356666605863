"""A student's reminders."""

from datetime import time

from babel.dates import format_time
from flask import Blueprint, g, render_template, url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel

from courselight.i18n import N_, _, current_locale
from courselight.practice.reminding import HOURS, INTERVALS, Choice, Wording
from courselight.services.access import Permission, Viewer
from courselight.services.features import Feature
from courselight.services.reminders import subscriptions
from courselight.services.site import Site
from courselight.web.forms import read_form
from courselight.web.guards import current_site, for_course
from courselight.web.notices import redirect_with_notice

blueprint = Blueprint("reminders", __name__, url_prefix="/practice/reminders")

_for_students = for_course(Permission.SEE_OWN_PROGRESS, Feature.PRACTICE)
_HOW_OFTEN = N_("Every day"), N_("Every three days"), N_("Once a week"), N_("Every two weeks")


class Chosen(BaseModel):
    reminders: bool = False
    news: bool = False
    every_days: int
    hour: int
    wording: Wording = Choice.wording


@blueprint.get("")
@_for_students
def form(site: Site, viewer: Viewer) -> str:
    return render_template(
        "reminders/form.html",
        own=subscriptions.own_reminders(site, viewer),
        intervals=[(days, how_often(days)) for days in INTERVALS],
        hours=[(hour, o_clock(hour)) for hour in HOURS],
    )


@blueprint.post("")
@_for_students
def save(site: Site, viewer: Viewer) -> ResponseReturnValue:
    choice = Choice(**read_form(Chosen).model_dump())
    subscriptions.subscribe(site, viewer, choice)
    return _done(on=choice.on)


@blueprint.post("/stop")
@_for_students
def stop(site: Site, viewer: Viewer) -> ResponseReturnValue:
    subscriptions.unsubscribe(site, viewer.course.id, viewer.person_id)
    return _done(on=False)


@blueprint.app_template_global()
def own_reminders() -> subscriptions.Reminders:
    return subscriptions.own_reminders(current_site(), g.viewer)


@blueprint.app_template_filter()
def how_often(days: int) -> str:
    return _(_HOW_OFTEN[INTERVALS.index(days)])


@blueprint.app_template_filter()
def o_clock(hour: int) -> str:
    return format_time(time(hour), "short", locale=current_locale())


def _done(*, on: bool) -> ResponseReturnValue:
    notice = _("Reminders are on.") if on else _("Reminders are off.")
    return redirect_with_notice(url_for("practice.home"), notice)
