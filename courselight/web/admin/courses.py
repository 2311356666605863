"""The courses that use Courselight."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from courselight.i18n import N_
from courselight.services.courses_in_use import courses_in_use
from courselight.services.site import Site
from courselight.store.tables.sessions import Admin
from courselight.web.areas import Tab
from courselight.web.guards import for_admin

blueprint = Blueprint("courses", __name__, url_prefix="/courses")
tabs = [Tab(20, N_("Courses"), "courses.index")]


@blueprint.get("/")
@for_admin()
def index(site: Site, admin: Admin) -> ResponseReturnValue:
    search = request.args.get("search", "")
    page = courses_in_use(site, search, request.args.get("page", 1, int))
    return render_template("admin/courses.html", page=page, search=search)
