"""Seeing the map, and editing its concepts."""

from collections.abc import Callable

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, Field

from courselight.analytics.knowledge.graph import ConceptClass, Link, Relation
from courselight.errors import InputError
from courselight.i18n import _
from courselight.services.access import Permission, Viewer
from courselight.services.features import Feature
from courselight.services.knowledge import editing
from courselight.services.knowledge.overview import flagged_students, overview
from courselight.services.site import Site
from courselight.web.course.course_map import wording
from courselight.web.course.course_map.outline import outline
from courselight.web.forms import asked_page, read_form
from courselight.web.guards import for_course, shows
from courselight.web.notices import redirect_with_notice

blueprint = Blueprint("course_map", __name__, url_prefix="/map")

_for_staff = for_course(Permission.SEE_STUDENTS, Feature.WARNINGS)
_for_instructors = for_course(Permission.CONFIGURE, Feature.WARNINGS)


class ConceptForm(BaseModel):
    title: str = ""
    concept_class: ConceptClass = Field(title="Kind")


class LinkForm(BaseModel):
    """A link as one of its ends sees it. A relation that points at that end starts with "-"."""

    relation: str = Field(title="Relation", pattern=f"^-?({'|'.join(Relation)})$")
    other: str = Field(title="Concept")

    def link(self, key: str) -> Link:
        source, target = (self.other, key) if self.relation.startswith("-") else (key, self.other)
        return Link(source, Relation(self.relation.removeprefix("-")), target)


@blueprint.get("")
@_for_staff
@shows(None)
def show(site: Site, viewer: Viewer) -> str:
    return _map_page(site, viewer)


@blueprint.get("/flagged")
@_for_staff
def flagged(site: Site, viewer: Viewer) -> str:
    page = flagged_students(site, viewer, asked_page())
    return render_template("course_map/flagged.html", map=overview(site, viewer), page=page)


@blueprint.post("/concepts")
@_for_instructors
def add_concept(site: Site, viewer: Viewer) -> ResponseReturnValue:
    try:
        form = read_form(ConceptForm)
        key = editing.add_concept(site, viewer, form.title, form.concept_class)
    except InputError as error:
        return _map_page(site, viewer, str(error)), 400
    return redirect_with_notice(url_for(".concept", key=key), _("Added. You can link it now."))


@blueprint.get("/concept")
@_for_staff
@shows(None)
def concept(site: Site, viewer: Viewer) -> str:
    return _concept_page(site, viewer)


@blueprint.post("/concept")
@_for_instructors
def change_concept(site: Site, viewer: Viewer) -> ResponseReturnValue:
    def change(key: str) -> None:
        form = read_form(ConceptForm)
        editing.change_concept(site, viewer, key, form.title, form.concept_class)

    return _edit(site, viewer, change)


@blueprint.post("/concept/shown")
@_for_instructors
def show_concept(site: Site, viewer: Viewer) -> ResponseReturnValue:
    shown = request.form.get("shown") == "yes"
    return _edit(site, viewer, lambda key: editing.show_concept(site, viewer, key, shown=shown))


@blueprint.post("/concept/links")
@_for_instructors
def change_link(site: Site, viewer: Viewer) -> ResponseReturnValue:
    change = editing.remove_link if "remove" in request.form else editing.add_link
    return _edit(site, viewer, lambda key: change(site, viewer, read_form(LinkForm).link(key)))


def _edit(site: Site, viewer: Viewer, change: Callable[[str], None]) -> ResponseReturnValue:
    key = request.args.get("key", "")
    try:
        change(key)
    except InputError as error:
        return _concept_page(site, viewer, str(error)), 400
    return redirect_with_notice(url_for(".concept", key=key), _("Saved."))


def _map_page(site: Site, viewer: Viewer, error: str | None = None) -> str:
    found = overview(site, viewer)
    return render_template("course_map/map.html", map=found, rows=outline(found.graph), error=error)


def _concept_page(site: Site, viewer: Viewer, error: str | None = None) -> str:
    found = overview(site, viewer)
    shown = editing.find_concept(found.graph, request.args.get("key", ""))
    return render_template("course_map/concept.html", map=found, concept=shown, error=error)


@blueprint.context_processor
def _words() -> dict[str, object]:
    return {"words": wording}
