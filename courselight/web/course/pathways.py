"""The instructor's pinned next courses and prerequisites."""

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel

from courselight.errors import InputError
from courselight.i18n import _
from courselight.services.access import Permission, Viewer
from courselight.services.features import Feature
from courselight.services.recommendations import pathways
from courselight.services.site import Site
from courselight.store.tables.recommendations import Relation
from courselight.web.forms import read_form
from courselight.web.guards import for_course
from courselight.web.notices import redirect_with_notice

blueprint = Blueprint("pathways", __name__, url_prefix="/pathways")

_for_instructors = for_course(Permission.CONFIGURE, Feature.RECOMMENDATIONS)


class LinkForm(BaseModel):
    relation: Relation


@blueprint.get("")
@_for_instructors
def index(site: Site, viewer: Viewer) -> str:
    return _page(site, viewer)


@blueprint.post("/<int:listing_id>")
@_for_instructors
def link(site: Site, viewer: Viewer, listing_id: int) -> ResponseReturnValue:
    try:
        pathways.link(site, viewer, listing_id, read_form(LinkForm).relation)
    except InputError as error:
        return _page(site, viewer, str(error)), 400
    return redirect_with_notice(url_for(".index"), _("Added."))


@blueprint.post("/<int:listing_id>/remove")
@_for_instructors
def unlink(site: Site, viewer: Viewer, listing_id: int) -> ResponseReturnValue:
    pathways.unlink(site, viewer, listing_id)
    return redirect_with_notice(url_for(".index"), _("Removed."))


def _page(site: Site, viewer: Viewer, error: str | None = None) -> str:
    search = request.args.get("search", "")
    return render_template(
        "recommendations/pathways.html",
        pathways=pathways.pathways(site, viewer, search),
        most_pins=pathways.MOST_PINS,
        search=search,
        error=error,
    )
