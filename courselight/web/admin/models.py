"""Which warning model serves each platform, how it did on past terms, and the way back."""

from flask import Blueprint, render_template, url_for
from flask.typing import ResponseReturnValue

from courselight.i18n import N_, _
from courselight.services.site import Site
from courselight.services.warning_models import versions
from courselight.store.tables.sessions import Admin
from courselight.web.areas import Tab
from courselight.web.guards import for_admin
from courselight.web.notices import redirect_with_notice

blueprint = Blueprint("models", __name__, url_prefix="/models")
tabs = [Tab(50, N_("Models"), "models.index")]


@blueprint.get("")
@blueprint.get("/<int:platform_id>")
@for_admin()
def index(site: Site, admin: Admin, platform_id: int | None = None) -> ResponseReturnValue:
    platforms = versions.platform_names(site)
    shown = next(iter(platforms), None) if platform_id is None else platform_id
    models = None if shown is None else versions.models_of(site, shown)
    return render_template("admin/models/index.html", platforms=platforms, models=models)


@blueprint.post("/<int:platform_id>/check")
@for_admin()
def check(site: Site, admin: Admin, platform_id: int) -> ResponseReturnValue:
    versions.check_now(site, platform_id)
    notice = _("If the finished courses have changed, they will be replayed in a few minutes.")
    return redirect_with_notice(url_for(".index", platform_id=platform_id), notice)


@blueprint.post("/<int:platform_id>/use")
@blueprint.post("/<int:platform_id>/use/<int:version_id>")
@for_admin()
def use(
    site: Site, admin: Admin, platform_id: int, version_id: int | None = None
) -> ResponseReturnValue:
    versions.roll_back(site, platform_id, version_id)
    notice = _("Changed. The warnings of running courses are being worked out again.")
    return redirect_with_notice(url_for(".index", platform_id=platform_id), notice)
