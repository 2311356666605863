"""The student's next courses."""

from typing import Literal

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel

from courselight.errors import InputError
from courselight.i18n import N_, _
from courselight.services.access import Permission, Viewer
from courselight.services.features import Feature
from courselight.services.recommendations import wishes
from courselight.services.recommendations.next_courses import next_courses
from courselight.services.site import Site
from courselight.web.areas import Tab
from courselight.web.forms import read_form
from courselight.web.guards import for_course
from courselight.web.notices import redirect_with_notice

blueprint = Blueprint("next_courses", __name__, url_prefix="/next-courses")
tabs = [Tab(60, N_("Next courses"), "next_courses.mine")]

_for_students = for_course(Permission.SEE_OWN_PROGRESS, Feature.RECOMMENDATIONS)
_REACTIONS = {
    "save": (True, N_("Saved. Related courses move up.")),
    "dismiss": (False, N_("That course will not be suggested again. Related courses move down.")),
    "undo": (None, N_("That course may be suggested again.")),
}


class ReactionForm(BaseModel):
    reaction: Literal["save", "dismiss", "undo"]


@blueprint.get("")
@_for_students
def mine(site: Site, viewer: Viewer) -> str:
    return _page(site, viewer)


@blueprint.post("/<int:listing_id>")
@_for_students
def react(site: Site, viewer: Viewer, listing_id: int) -> ResponseReturnValue:
    saved, notice = _REACTIONS[read_form(ReactionForm).reaction]
    wishes.react(site, viewer, listing_id, saved=saved)
    return redirect_with_notice(url_for(".mine"), _(notice))


@blueprint.post("/interests")
@_for_students
def state_interests(site: Site, viewer: Viewer) -> ResponseReturnValue:
    try:
        wishes.state_interests(site, viewer, request.form.getlist("interest"))
    except InputError as error:
        return _page(site, viewer, str(error)), 400
    return redirect_with_notice(url_for(".mine"), _("Your interests are saved."))


def _page(site: Site, viewer: Viewer, error: str | None = None) -> str:
    return render_template("recommendations/mine.html", own=next_courses(site, viewer), error=error)
