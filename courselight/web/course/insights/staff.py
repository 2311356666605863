"""What the class knows and forgets, and the questions that need a look."""

from flask import Blueprint, render_template, url_for
from flask.typing import ResponseReturnValue
from pydantic import AwareDatetime, BaseModel

from courselight.analytics.item_quality import FEWEST_ANSWERS
from courselight.i18n import _
from courselight.services.access import Permission, Viewer
from courselight.services.features import Feature
from courselight.services.insights.reports import ALL_TOPICS, BANDS
from courselight.services.insights.staff import class_knowledge, mark_as_sound
from courselight.services.questions.flags import resolve_flags
from courselight.services.site import Site
from courselight.web.forms import RowId, read_form
from courselight.web.guards import for_course, shows
from courselight.web.notices import redirect_with_notice

blueprint = Blueprint("staff", __name__, url_prefix="/knowledge")

_for_staff = for_course(Permission.SEE_STUDENTS, Feature.PRACTICE)
_MOST_TO_CHECK = 25  # on the page at once


class Seen(BaseModel):
    """What the page showed of a question, which is all that resolving it settles."""

    flags_until: AwareDatetime | None = None
    doubted_version: RowId | None = None


@blueprint.get("")
@_for_staff
@shows(None)
def overview(site: Site, viewer: Viewer) -> str:
    known = class_knowledge(site, viewer)
    return render_template("insights/class.html", known=known, all_topics=ALL_TOPICS, bands=BANDS)


@blueprint.get("/questions")
@_for_staff
@shows(None)
def questions(site: Site, viewer: Viewer) -> str:
    return render_template(
        "insights/to_check.html",
        known=class_knowledge(site, viewer),
        most=_MOST_TO_CHECK,
        fewest_answers=FEWEST_ANSWERS,
    )


@blueprint.post("/questions/<int:question_id>")
@_for_staff
def resolve(site: Site, viewer: Viewer, question_id: int) -> ResponseReturnValue:
    seen = read_form(Seen)
    if seen.doubted_version:
        mark_as_sound(site, viewer, seen.doubted_version)
    if seen.flags_until:
        resolve_flags(site, viewer, question_id, seen.flags_until)
    return redirect_with_notice(url_for(".questions"), _("Resolved."))
