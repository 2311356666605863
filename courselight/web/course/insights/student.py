"""A student's own knowledge, and flagging a question."""

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from courselight.errors import InputError
from courselight.i18n import _
from courselight.services.access import Permission, Viewer
from courselight.services.features import Feature
from courselight.services.insights.own import own_knowledge
from courselight.services.questions import flags
from courselight.services.site import Site
from courselight.store.tables.insights import FlagReason
from courselight.web.guards import for_course
from courselight.web.notices import redirect_with_notice

blueprint = Blueprint("student", __name__, url_prefix="/practice")

_for_practice = for_course(Permission.PRACTISE, Feature.PRACTICE)
_FLAG = "/sessions/<int:session_id>/<int:position>/flag"


@blueprint.get("/knowledge")
@_for_practice
def knowledge(site: Site, viewer: Viewer) -> str:
    topics, key = own_knowledge(site, viewer), request.args.get("topic")
    chosen = next((topic for topic in topics if topic.key == key), topics[0] if topics else None)
    return render_template("insights/own.html", chosen=chosen, topics=topics[1:])


@blueprint.get(_FLAG)
@_for_practice
def flag_form(site: Site, viewer: Viewer, session_id: int, position: int) -> str:
    return _flag_page(site, viewer, session_id, position)


@blueprint.post(_FLAG)
@_for_practice
def flag(site: Site, viewer: Viewer, session_id: int, position: int) -> ResponseReturnValue:
    reason = request.form.get("reason", FlagReason.OTHER, FlagReason)
    try:
        note = request.form.get("note", "")
        flags.flag_question(site, viewer, session_id, position, reason, note)
    except InputError as error:
        return _flag_page(site, viewer, session_id, position, str(error)), 400
    back = url_for("practice.step", session_id=session_id, position=position)
    return redirect_with_notice(back, _("Thank you. Your instructor has your flag."))


def _flag_page(
    site: Site, viewer: Viewer, session_id: int, position: int, error: str | None = None
) -> str:
    return render_template(
        "insights/flag.html",
        prompt=flags.question_to_flag(site, viewer, session_id, position),
        step={"session_id": session_id, "position": position},
        longest=flags.LONGEST_NOTE,
        error=error,
    )
