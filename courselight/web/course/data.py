"""Where a course's data comes from, and how to get more."""

from flask import Blueprint, current_app, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from courselight.i18n import N_
from courselight.services.access import Permission, Viewer
from courselight.services.data_report import data_report, refresh_now
from courselight.services.site import Site
from courselight.web.areas import Tab
from courselight.web.guards import for_course

blueprint = Blueprint("data", __name__, url_prefix="/data")
tabs = [Tab(80, N_("Data"), "data.index")]

_for_instructors = for_course(Permission.CONFIGURE)


@blueprint.get("")
@_for_instructors
def index(site: Site, viewer: Viewer) -> str:
    report = data_report(site, viewer)
    return render_template(
        "data/index.html", report=report, sources=report.freshness.sources, offers=_offers()
    )


@blueprint.post("/refresh")
@_for_instructors
def refresh(site: Site, viewer: Viewer) -> ResponseReturnValue:
    refresh_now(site, viewer)
    return redirect(url_for(".index"), 303)


def _offers() -> list[str]:
    """Each kind of source brings its own template, which is empty where it does not apply."""
    return current_app.jinja_env.list_templates(
        filter_func=lambda name: name.startswith("sources/offers/")
    )
