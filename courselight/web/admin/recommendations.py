"""The catalogue that courses are recommended from, and how well that works."""

from typing import Literal

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, Field

from courselight.errors import InputError
from courselight.i18n import N_, _
from courselight.services.history.bundle_uploads import LARGEST_ARCHIVE
from courselight.services.recommendations import administration
from courselight.services.site import Site
from courselight.store.tables.recommendations import Scope
from courselight.store.tables.sessions import Admin
from courselight.web.areas import Tab
from courselight.web.forms import RowId, asked_page, read_form
from courselight.web.guards import for_admin
from courselight.web.notices import redirect_with_notice
from courselight.web.uploads import REST_OF_THE_FORM, sent_file

blueprint = Blueprint("recommendations", __name__, url_prefix="/recommendations")
tabs = [Tab(60, N_("Recommendations"), "recommendations.index")]


class Rules(BaseModel):
    scope: Scope
    link: str | None = Field(None, max_length=500, title="Link to a course")


class Exceptions(BaseModel):
    listing: list[RowId]
    everything: bool = False  # that the search finds, on any page
    search: str = ""
    choice: Literal["allow", "forbid", "rule"]


@blueprint.get("/")
@for_admin()
def index(site: Site, admin: Admin) -> ResponseReturnValue:
    deployments = administration.deployments(site)
    if len(deployments) == 1:
        return _page(site, deployments[0].id)
    return render_template("admin/recommendations/index.html", deployments=deployments)


@blueprint.get("/<int:deployment_id>")
@for_admin()
def show(site: Site, admin: Admin, deployment_id: int) -> ResponseReturnValue:
    return _page(site, deployment_id)


@blueprint.post("/<int:deployment_id>/lms")
@for_admin()
def use_lms(site: Site, admin: Admin, deployment_id: int) -> ResponseReturnValue:
    administration.use_lms(site, deployment_id)
    return redirect(url_for(".show", deployment_id=deployment_id), 303)


@blueprint.post("/<int:deployment_id>/bundles")
@for_admin(max_bytes=LARGEST_ARCHIVE + REST_OF_THE_FORM)
def upload(site: Site, admin: Admin, deployment_id: int) -> ResponseReturnValue:
    try:
        administration.upload_bundle(site, deployment_id, *sent_file())
    except InputError as error:
        return _page(site, deployment_id, str(error)), 400
    return redirect(url_for(".show", deployment_id=deployment_id), 303)


@blueprint.post("/<int:deployment_id>/bundles/<int:upload_id>/discard")
@for_admin()
def discard(site: Site, admin: Admin, deployment_id: int, upload_id: int) -> ResponseReturnValue:
    administration.discard_bundle(site, deployment_id, upload_id)
    return redirect(url_for(".show", deployment_id=deployment_id), 303)


@blueprint.post("/<int:deployment_id>/rules")
@for_admin()
def set_rules(site: Site, admin: Admin, deployment_id: int) -> ResponseReturnValue:
    try:
        rules = read_form(Rules)
        administration.set_rules(
            site, deployment_id, rules.scope, rules.link and rules.link.strip()
        )
    except InputError as error:
        return _page(site, deployment_id, str(error)), 400
    return redirect_with_notice(url_for(".show", deployment_id=deployment_id), _("Saved."))


@blueprint.post("/<int:deployment_id>/exceptions")
@for_admin()
def set_exceptions(site: Site, admin: Admin, deployment_id: int) -> ResponseReturnValue:
    form = read_form(Exceptions)
    if not (form.listing or form.everything):
        return _page(site, deployment_id, _("Tick at least one course.")), 400
    ids = None if form.everything else form.listing
    allowed = {"allow": True, "forbid": False, "rule": None}[form.choice]
    administration.set_allowed(site, deployment_id, ids, allowed, form.search)
    back = url_for(".show", deployment_id=deployment_id, search=form.search or None)
    return redirect_with_notice(back, _("Saved."))


@blueprint.post("/<int:deployment_id>/remove")
@for_admin()
def remove(site: Site, admin: Admin, deployment_id: int) -> ResponseReturnValue:
    administration.remove_catalogue(site, deployment_id)
    back = url_for(".show", deployment_id=deployment_id)
    return redirect_with_notice(back, _("The catalogue is deleted."))


def _page(site: Site, deployment_id: int, error: str | None = None) -> str:
    search, page = request.args.get("search", ""), asked_page()
    return render_template(
        "admin/recommendations/show.html",
        overview=administration.overview(site, deployment_id, search, page),
        search=search,
        now=site.now(),
        largest_file=LARGEST_ARCHIVE,
        error=error,
    )
