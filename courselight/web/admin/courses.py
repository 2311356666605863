"""The courses that use Courselight."""

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from courselight.i18n import N_, _
from courselight.services.courses.in_use import courses_in_use
from courselight.services.site import Site
from courselight.services.sync.staleness import stale_after, sync_now
from courselight.store.tables.sessions import Admin
from courselight.web.areas import Tab
from courselight.web.forms import asked_page
from courselight.web.guards import for_admin
from courselight.web.notices import redirect_with_notice

blueprint = Blueprint("courses", __name__, url_prefix="/courses")
tabs = [Tab(20, N_("Courses"), "courses.index")]


@blueprint.get("/")
@for_admin()
def index(site: Site, admin: Admin) -> ResponseReturnValue:
    search = request.args.get("search", "")
    only_stale = request.args.get("only") == "stale"
    found = courses_in_use(site, search, asked_page(), only_stale=only_stale)
    return render_template(
        "admin/courses.html",
        page=found.page,
        stale=found.stale,
        search=search,
        only="stale" if only_stale else None,
        stale_after=stale_after(site),
    )


@blueprint.post("/<int:course_id>/sync")
@for_admin()
def sync(site: Site, admin: Admin, course_id: int) -> ResponseReturnValue:
    sync_now(site, course_id)
    notice = _("The course will be synced as soon as a worker is free.")
    return redirect_with_notice(url_for(".index", only="stale"), notice)
