"""The page of a course's topics."""

from contextlib import suppress
from datetime import datetime

from flask import render_template, url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel

from courselight.errors import InputError
from courselight.i18n import _
from courselight.services.access import Viewer
from courselight.services.questions.topics import course_topics, delete_topic, save_topic
from courselight.services.site import Site
from courselight.web.course.questions.area import blueprint, for_authors
from courselight.web.forms import read_form
from courselight.web.notices import redirect_with_notice


class TopicForm(BaseModel):
    key: str | None = None
    title: str = ""
    day: str = ""
    time: str = ""
    delete: bool = False


@blueprint.get("/topics")
@for_authors
def topics(site: Site, viewer: Viewer) -> ResponseReturnValue:
    return _page(site, viewer)


@blueprint.post("/topics")
@for_authors
def change_topic(site: Site, viewer: Viewer) -> ResponseReturnValue:
    form = read_form(TopicForm)
    try:
        if form.delete:
            delete_topic(site, viewer, form.key or "")
        else:
            save_topic(site, viewer, form.key, form.title, _release(form, viewer))
    except InputError as error:
        return _page(site, viewer, form, str(error)), 400
    notice = _("Topic deleted.") if form.delete else _("Topic saved.")
    return redirect_with_notice(url_for(".topics"), notice)


def _release(form: TopicForm, viewer: Viewer) -> datetime | None:
    if not form.day and not form.time:
        return None
    with suppress(ValueError):
        local = datetime.fromisoformat(f"{form.day}T{form.time or '00:00'}")
        if 2000 <= local.year <= 2200:
            return local.replace(tzinfo=viewer.course.zone)
    raise InputError(_("Give the day of release as a date, such as 2030-10-31."))


def _page(site: Site, viewer: Viewer, typed: TopicForm | None = None, error: str = "") -> str:
    listed = course_topics(site, viewer)
    return render_template(
        "questions/topics.html", topics=listed, now=site.now(), typed=typed, error=error
    )
