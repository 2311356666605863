"""Background jobs and how they went."""

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from courselight.i18n import N_, _
from courselight.services.jobs import status
from courselight.services.jobs.pruning import KEPT_FOR
from courselight.services.jobs.queue import retry_now
from courselight.services.monitoring.pulses import readiness
from courselight.services.site import Site
from courselight.store.tables.jobs import JobState
from courselight.store.tables.sessions import Admin
from courselight.web.areas import Tab
from courselight.web.guards import for_admin
from courselight.web.notices import redirect_with_notice

blueprint = Blueprint("jobs", __name__, url_prefix="/jobs")
tabs = [Tab(30, N_("Jobs"), "jobs.index")]


@blueprint.get("")
@blueprint.get("/older-than/<int:older_than>")
@for_admin()
def index(site: Site, admin: Admin, older_than: int | None = None) -> ResponseReturnValue:
    state = request.args.get("state", type=JobState)
    return render_template(
        "admin/jobs.html",
        state=state,
        is_first_page=older_than is None,
        page=status.list_jobs(site, state, older_than),
        counts=status.count_jobs(site),
        backlog=status.backlog(site),
        pauses=status.current_pauses(site),
        silent=[part for part, up in readiness(site.database, site.now()).items() if not up],
        kept_for=KEPT_FOR,
        now=site.now(),
    )


@blueprint.post("/<int:job_id>/retry")
@for_admin()
def retry(site: Site, admin: Admin, job_id: int) -> ResponseReturnValue:
    if retry_now(site, job_id):
        notice = _("Job %d will run again as soon as a worker is free.")
    else:
        notice = _("Job %d needs no retry: it is already queued, running or done.")
    back = url_for(".index", state=request.args.get("state", type=JobState))
    return redirect_with_notice(back, notice % job_id)
