"""Connecting and managing LMSs."""

from typing import Annotated

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, BeforeValidator, Field

from courselight.addresses import origin_of, secure_url
from courselight.errors import InputError
from courselight.i18n import N_, _
from courselight.lti.products import canvas_details
from courselight.lti.registration import PlatformDetails
from courselight.lti.tool_description import ToolUrls
from courselight.lti.variables import wanted_variables
from courselight.services import platforms
from courselight.services.lti.checks import check_connection
from courselight.services.lti.invitations import INVITATION_LIFE, invite
from courselight.services.site import Site
from courselight.store.tables.platforms import Platform
from courselight.store.tables.sessions import Admin
from courselight.web.areas import Tab
from courselight.web.forms import read_form
from courselight.web.guards import for_admin
from courselight.web.notices import redirect_with_notice

blueprint = Blueprint("platforms", __name__, url_prefix="/platforms")
tabs = [Tab(10, N_("Platforms"), "platforms.index")]


class DetailsForm(BaseModel):
    name: str | None = Field(None, title="Name", max_length=200)
    issuer: str = Field(title="Issuer", max_length=500)
    client_id: str = Field(title="Client id", max_length=255)
    deployment_id: str | None = None
    auth_url: str = Field(title="Authentication URL")
    token_url: str = Field(title="Access token URL")
    jwks_url: str = Field(title="Key set URL")
    token_audience: str | None = None
    sites: Annotated[tuple[str, ...], BeforeValidator(str.split)] = ()


class CanvasForm(BaseModel):
    site: str = Field(title="Canvas address")
    client_id: str = Field(title="Client id", max_length=255)
    self_hosted: bool = False


class DeploymentForm(BaseModel):
    deployment_id: str = Field(title="Deployment id")


@blueprint.get("/")
@for_admin()
def index(site: Site, admin: Admin) -> ResponseReturnValue:
    return render_template("admin/platforms/index.html", platforms=platforms.list_platforms(site))


@blueprint.get("/new")
@for_admin()
def new(site: Site, admin: Admin) -> ResponseReturnValue:
    return _ways_to_connect(site)


@blueprint.post("/invitations")
@for_admin()
def make_invitation(site: Site, admin: Admin) -> ResponseReturnValue:
    return render_template(
        "admin/platforms/invitation.html", link=invite(site), days=INVITATION_LIFE.days
    )


@blueprint.post("/canvas")
@for_admin()
def add_canvas(site: Site, admin: Admin) -> ResponseReturnValue:
    try:
        form = read_form(CanvasForm)
        origin = origin_of(secure_url(form.site, _("The Canvas address"))) or ""
        details = canvas_details(origin, form.client_id, self_hosted=form.self_hosted)
        return _registered(platforms.register_platform(site, details))
    except InputError as error:
        return _ways_to_connect(site, canvas_error=str(error)), 400


@blueprint.post("/")
@for_admin()
def add_by_hand(site: Site, admin: Admin) -> ResponseReturnValue:
    try:
        return _registered(platforms.register_platform(site, _details()))
    except InputError as error:
        return _ways_to_connect(site, manual_error=str(error)), 400


@blueprint.get("/<int:platform_id>")
@for_admin()
def show(site: Site, admin: Admin, platform_id: int) -> ResponseReturnValue:
    return _page(site, platform_id)


@blueprint.post("/<int:platform_id>")
@for_admin()
def edit(site: Site, admin: Admin, platform_id: int) -> ResponseReturnValue:
    try:
        platforms.edit_platform(site, platform_id, _details())
    except InputError as error:
        return _page(site, platform_id, error=str(error)), 400
    return _back_to(platform_id, _("Saved."))


@blueprint.post("/<int:platform_id>/check")
@for_admin()
def check(site: Site, admin: Admin, platform_id: int) -> ResponseReturnValue:
    findings = check_connection(site, platforms.get_platform(site, platform_id), request.origin)
    return _page(site, platform_id, findings=findings)


@blueprint.post("/<int:platform_id>/switch")
@for_admin()
def switch(site: Site, admin: Admin, platform_id: int) -> ResponseReturnValue:
    enabled = request.form.get("enabled") == "yes"
    platforms.set_enabled(site, platform_id, enabled=enabled)
    return _back_to(platform_id, _("Switched on.") if enabled else _("Switched off."))


@blueprint.post("/<int:platform_id>/approve")
@for_admin()
def approve(site: Site, admin: Admin, platform_id: int) -> ResponseReturnValue:
    try:
        platforms.approve_deployment(site, platform_id, read_form(DeploymentForm).deployment_id)
    except InputError as error:
        return _page(site, platform_id, approval_error=str(error)), 400
    return _back_to(platform_id, _("Approved. Its next launch will work."))


@blueprint.post("/<int:platform_id>/withdraw")
@for_admin()
def withdraw(site: Site, admin: Admin, platform_id: int) -> ResponseReturnValue:
    platforms.withdraw_deployment(site, platform_id, read_form(DeploymentForm).deployment_id)
    return _back_to(platform_id, _("Its launches are refused."))


@blueprint.post("/<int:platform_id>/remove")
@for_admin()
def remove(site: Site, admin: Admin, platform_id: int) -> ResponseReturnValue:
    try:
        platforms.remove_platform(site, platform_id, confirmed_name=request.form.get("confirm", ""))
    except InputError as error:
        return _page(site, platform_id, removal_error=str(error)), 400
    return redirect_with_notice(url_for(".index"), _("Removed, with all its data."))


def _details() -> PlatformDetails:
    return PlatformDetails(**dict(read_form(DetailsForm)))


def _registered(platform: Platform) -> ResponseReturnValue:
    return _back_to(platform.id, _("Registered. Now check the connection."))


def _back_to(platform_id: int, notice: str) -> ResponseReturnValue:
    return redirect_with_notice(url_for(".show", platform_id=platform_id), notice)


def _page(site: Site, platform_id: int, **outcome: object) -> str:
    in_use = platforms.get_platform(site, platform_id)
    return render_template("admin/platforms/show.html", in_use=in_use, **outcome)


def _ways_to_connect(site: Site, **errors: str) -> str:
    urls, variables = ToolUrls(site.settings.origin), wanted_variables(None)
    return render_template("admin/platforms/new.html", urls=urls, variables=variables, **errors)
