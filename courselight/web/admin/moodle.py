"""Giving Courselight a Moodle site's token and database account."""

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from courselight.adapters.moodle.log_readers import GRANTS, SqlAccount
from courselight.adapters.moodle.web_services.needs import CAPABILITIES, Function, role_preset
from courselight.errors import InputError, LastingError, PassingError
from courselight.i18n import _
from courselight.services.moodle import access as moodle
from courselight.services.moodle.checks import check_access
from courselight.services.site import Site
from courselight.store.tables.moodle import MoodleDatabase, MoodleToken
from courselight.store.tables.sessions import Admin
from courselight.web.downloads import as_download
from courselight.web.forms import read_form
from courselight.web.guards import for_admin
from courselight.web.notices import redirect_with_notice

blueprint = Blueprint("moodle", __name__, url_prefix="/platforms/<int:platform_id>/moodle")

_NOT_SAVED = (InputError, LastingError, PassingError)


@blueprint.get("")
@for_admin()
def access(site: Site, admin: Admin, platform_id: int) -> ResponseReturnValue:
    return _page(site, platform_id)


@blueprint.get("/courselight-role.xml")
@for_admin()
def role_file(site: Site, admin: Admin, platform_id: int) -> ResponseReturnValue:
    return as_download(role_preset(), "courselight-role.xml")


@blueprint.post("/<int:deployment_id>/token")
@for_admin()
def save_token(
    site: Site, admin: Admin, platform_id: int, deployment_id: int
) -> ResponseReturnValue:
    given = moodle.access_of(site, platform_id, deployment_id)
    try:
        moodle.save_token(site, given, request.form.get("token", ""))
    except _NOT_SAVED as error:
        return _page(site, platform_id, token_errors={deployment_id: str(error)}), 400
    return _checked(site, platform_id, deployment_id)


@blueprint.post("/<int:deployment_id>/database")
@for_admin()
def save_database(
    site: Site, admin: Admin, platform_id: int, deployment_id: int
) -> ResponseReturnValue:
    given = moodle.access_of(site, platform_id, deployment_id)
    try:
        moodle.save_database(site, given, read_form(SqlAccount))
    except _NOT_SAVED as error:
        return _page(site, platform_id, database_errors={deployment_id: str(error)}), 400
    return _back_to(platform_id, _("Saved. Clicks will arrive in a few minutes."))


@blueprint.post("/<int:deployment_id>/check")
@for_admin()
def check(site: Site, admin: Admin, platform_id: int, deployment_id: int) -> ResponseReturnValue:
    return _checked(site, platform_id, deployment_id)


@blueprint.post("/<int:deployment_id>/<any(token, database):what>/remove")
@for_admin()
def remove(
    site: Site, admin: Admin, platform_id: int, deployment_id: int, what: str
) -> ResponseReturnValue:
    given = moodle.access_of(site, platform_id, deployment_id)
    moodle.forget(site, given, MoodleToken if what == "token" else MoodleDatabase)
    return _back_to(platform_id, _("Removed. Courses keep the data that they have."))


def _checked(site: Site, platform_id: int, deployment_id: int) -> str:
    findings = check_access(site, moodle.access_of(site, platform_id, deployment_id))
    return _page(site, platform_id, findings={deployment_id: findings})


def _back_to(platform_id: int, notice: str) -> ResponseReturnValue:
    return redirect_with_notice(url_for(".access", platform_id=platform_id), notice)


def _page(site: Site, platform_id: int, **outcomes: object) -> str:
    """Each of `outcomes` is keyed by deployment."""
    platform = moodle.moodle_platform(site, platform_id)
    return render_template(
        "admin/moodle.html",
        platform=platform,
        accesses=moodle.accesses(site, platform),
        functions=[function for function in Function if function is not Function.LOG],
        capabilities=CAPABILITIES,
        grants=GRANTS,
        **{"findings": {}, "token_errors": {}, "database_errors": {}} | outcomes,
    )
