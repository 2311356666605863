"""A question's earlier versions."""

from random import Random

from flask import render_template, url_for
from flask.typing import ResponseReturnValue

from courselight.i18n import _
from courselight.services.access import Viewer
from courselight.services.questions.editing import open_question, restore_version
from courselight.services.site import Site
from courselight.web.course.questions.area import blueprint, for_authors
from courselight.web.notices import redirect_with_notice


@blueprint.get("/<int:question_id>/versions/<int:version>")
@for_authors
def version(site: Site, viewer: Viewer, question_id: int, version: int) -> ResponseReturnValue:
    opened = open_question(site, viewer, question_id, version)
    solution = opened.entry.content.review({}, Random(0))
    return render_template("questions/history.html", opened=opened, solution=solution)


@blueprint.post("/<int:question_id>/versions/<int:version>")
@for_authors
def restore(site: Site, viewer: Viewer, question_id: int, version: int) -> ResponseReturnValue:
    restore_version(site, viewer, question_id, version)
    notice = _("Students are now asked what version %d said.") % version
    return redirect_with_notice(url_for(".edit", question_id=question_id), notice)
