"""What holds for the whole site: features, admins and the signing key."""

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel

from courselight.errors import InputError
from courselight.i18n import N_, _
from courselight.services import admins, features
from courselight.services.lti import tool_keys
from courselight.services.site import Site
from courselight.store.tables.sessions import Admin
from courselight.web.areas import Tab
from courselight.web.forms import read_form
from courselight.web.guards import for_admin
from courselight.web.notices import redirect_with_notice

blueprint = Blueprint("site_settings", __name__, url_prefix="/settings")
tabs = [Tab(90, N_("Settings"), "site_settings.index")]


class NewAdmin(BaseModel):
    username: str = ""
    password: str = ""


class NewPassword(BaseModel):
    current: str = ""
    new: str = ""


@blueprint.get("/")
@for_admin()
def index(site: Site, admin: Admin) -> ResponseReturnValue:
    return _page(site)


@blueprint.post("/features")
@for_admin()
def switch_features(site: Site, admin: Admin) -> ResponseReturnValue:
    features.set_site_features(site, request.form.getlist("features"))
    return _done(_("Saved."))


@blueprint.post("/admins")
@for_admin()
def add_admin(site: Site, admin: Admin) -> ResponseReturnValue:
    form = read_form(NewAdmin)
    try:
        admins.add_admin(site, form.username, form.password)
    except InputError as error:
        return _page(site, str(error)), 400
    return _done(_("The admin was added."))


@blueprint.post("/admins/<int:admin_id>/remove")
@for_admin()
def remove_admin(site: Site, admin: Admin, admin_id: int) -> ResponseReturnValue:
    admins.remove_admin(site, admin_id, by=admin)
    return _done(_("The admin was removed."))


@blueprint.post("/password")
@for_admin()
def change_password(site: Site, admin: Admin) -> ResponseReturnValue:
    form = read_form(NewPassword)
    try:
        admins.verify_password(site, admin.username, form.current)
        admins.set_password(site, admin.username, form.new)
    except InputError as error:
        return _page(site, str(error)), 400
    return redirect_with_notice(url_for("sign_in.form"), _("Sign in with your new password."))


@blueprint.post("/keys")
@for_admin()
def rotate_keys(site: Site, admin: Admin) -> ResponseReturnValue:
    tool_keys.rotate_keys(site, leaked="leaked" in request.form)
    return _done(_("There is a new key. LMSs fetch it by themselves."))


def _done(notice: str) -> ResponseReturnValue:
    return redirect_with_notice(url_for(".index"), notice)


def _page(site: Site, error: str | None = None) -> str:
    with site.database.read() as session:
        enabled = features.site_features(session)
    return render_template(
        "admin/site_settings.html",
        error=error,
        features=features.DESCRIPTIONS,
        enabled=enabled,
        admins=admins.list_admins(site),
        shortest_password=admins.SHORTEST_PASSWORD,
        keys=tool_keys.published_keys(site),
    )
