"""Asking a question in free words."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from courselight.errors import InputError
from courselight.services.access import Permission, Viewer
from courselight.services.features import Feature
from courselight.services.question_search.asking import LONGEST_QUERY, ask
from courselight.services.site import Site
from courselight.web.guards import for_course

blueprint = Blueprint("ask", __name__, url_prefix="/practice/ask")
blueprint.add_app_template_global(lambda: LONGEST_QUERY, "longest_query")


@blueprint.get("")
@for_course(Permission.PRACTISE, Feature.PRACTICE)
def search(site: Site, viewer: Viewer) -> ResponseReturnValue:
    query, everywhere = request.args.get("q", "").strip(), "everywhere" in request.args
    try:
        found, error = ask(site, viewer, query, everywhere=everywhere), None
    except InputError as refusal:
        found, error = ask(site, viewer, ""), str(refusal)
    page = render_template(
        "ask/search.html", query=query, everywhere=everywhere, found=found, error=error
    )
    return page, 400 if error else 200
