"""The list of a course's questions."""

from collections.abc import Sequence
from dataclasses import asdict, fields
from typing import Any

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, Field

from courselight.errors import InputError
from courselight.i18n import _, ngettext
from courselight.services.access import Viewer
from courselight.services.questions.listing import Action, Search, file_questions, find_questions
from courselight.services.questions.topics import course_topics
from courselight.services.site import Site
from courselight.web.course.questions.area import blueprint, for_authors
from courselight.web.forms import RowId, asked_page, read_form
from courselight.web.notices import redirect_with_notice


class Selection(BaseModel):
    question: list[RowId] = Field(max_length=1000)
    all_found: bool = False
    action: str = ""  # an `Action`, and for a move the topic's key after a space


@blueprint.get("/")
@for_authors
def index(site: Site, viewer: Viewer) -> ResponseReturnValue:
    return _page(site, viewer)


@blueprint.post("/")
@for_authors
def file(site: Site, viewer: Viewer) -> ResponseReturnValue:
    selection = read_form(Selection)
    action, _space, topic_key = selection.action.partition(" ")
    try:
        if action not in list(Action):
            raise InputError(_("Choose what to do with the selected questions."))
        which = _search() if selection.all_found else selection.question
        count = file_questions(site, viewer, which, Action(action), topic_key)
    except InputError as error:
        return _page(site, viewer, str(error), selection.question), 400
    if action == Action.REMOVE:
        done = ngettext(
            "%d question removed. Students' answers are kept, and you can restore it.",
            "%d questions removed. Students' answers are kept, and you can restore them.",
            count,
        )
    else:
        done = ngettext("%d question changed.", "%d questions changed.", count)
    return redirect_with_notice(url_for(".index", page=asked_page(), **_query()), done % count)


def _page(site: Site, viewer: Viewer, error: str = "", selected: Sequence[int] = ()) -> str:
    return render_template(
        "questions/index.html",
        found=find_questions(site, viewer, _search(), asked_page()),
        topics=course_topics(site, viewer),
        search=_search(),
        query=_query(),
        error=error,
        selected=selected,
    )


def _search() -> Search:
    return Search(*(request.args.get(field.name, "") for field in fields(Search)))


def _query() -> dict[str, Any]:
    return {name: value for name, value in asdict(_search()).items() if value}
