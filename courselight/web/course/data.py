"""Where a course's data comes from, and how to get more."""

from datetime import datetime

from flask import Blueprint, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from courselight.adapters.activity_upload import LARGEST_FILE
from courselight.clock import timezone_names
from courselight.i18n import N_, _, gettext
from courselight.services.access import Permission, Viewer
from courselight.services.courses.data_report import data_report, refresh_now
from courselight.services.site import Site
from courselight.services.uploads import activity
from courselight.web.areas import Tab
from courselight.web.guards import current_site, for_course
from courselight.web.uploads import REST_OF_THE_FORM, sent_file, show_refusals

blueprint = Blueprint("data", __name__, url_prefix="/data")
blueprint.add_app_template_filter(datetime.fromisoformat, "from_iso")
blueprint.add_app_template_filter(gettext, "translated")  # unlike `_`, its result is escaped
tabs = [Tab(80, N_("Data"), "data.index")]

_for_instructors = for_course(Permission.CONFIGURE)


@blueprint.get("")
@_for_instructors
def index(site: Site, viewer: Viewer) -> str:
    return _page(site, viewer)


@blueprint.post("/refresh")
@_for_instructors
def refresh(site: Site, viewer: Viewer) -> ResponseReturnValue:
    refresh_now(site, viewer)
    return _back()


@blueprint.post("/uploads")
@for_course(Permission.CONFIGURE, max_bytes=LARGEST_FILE + REST_OF_THE_FORM)
def upload(site: Site, viewer: Viewer) -> ResponseReturnValue:
    timezone = request.form.get("timezone", "")
    activity.upload_activity(site, viewer, *sent_file(), timezone)
    return _back()


@blueprint.post("/uploads/<int:upload_id>/answer")
@_for_instructors
def answer(site: Site, viewer: Viewer, upload_id: int) -> ResponseReturnValue:
    activity.answer_question(site, viewer, upload_id, request.form)
    return _back()


@blueprint.post("/uploads/<int:upload_id>/discard")
@_for_instructors
def discard(site: Site, viewer: Viewer, upload_id: int) -> ResponseReturnValue:
    activity.discard_upload(site, viewer, upload_id)
    return _back()


@blueprint.post("/remove")
@_for_instructors
def remove(site: Site, viewer: Viewer) -> ResponseReturnValue:
    activity.ask_to_remove(site, viewer, request.form.get("kind", ""))
    return _back()


def _size_refusal() -> str:
    return _(
        "That file is larger than %d MB, so it was not uploaded. "
        "Download a shorter period, and upload one part at a time."
    ) % (LARGEST_FILE >> 20)


def _back() -> ResponseReturnValue:
    return redirect(url_for(".index"), 303)


def _page(site: Site, viewer: Viewer, error: str | None = None) -> str:
    report = data_report(site, viewer)
    return render_template(
        "data/index.html",
        error=error,
        report=report,
        sources=report.freshness.sources,
        uploads=activity.recent_uploads(site, viewer),
        uploaded_kinds=activity.UPLOADED_KINDS,
        removing=activity.is_removing(site, viewer),
        timezones=[(name, name) for name in timezone_names()],
        largest_file=LARGEST_FILE,
        size_refusal=_size_refusal(),
    )


show_refusals(blueprint, lambda error: _page(current_site(), g.viewer, error), _size_refusal)
