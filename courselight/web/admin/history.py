"""Past terms: the finished courses that the models learn from."""

from typing import Literal

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, Field

from courselight.errors import InputError
from courselight.i18n import N_, _, ngettext
from courselight.services.history import bundle_uploads, catalogue, overview
from courselight.services.history.bundle_uploads import LARGEST_ARCHIVE
from courselight.services.history.own_courses import usual_pass_mark
from courselight.services.platforms import list_platforms
from courselight.services.site import Site
from courselight.store.tables.courses import Course
from courselight.store.tables.sessions import Admin
from courselight.web.areas import Tab
from courselight.web.forms import asked_page, read_form
from courselight.web.guards import current_site, for_admin
from courselight.web.notices import redirect_with_notice
from courselight.web.uploads import REST_OF_THE_FORM, sent_file, show_refusals

blueprint = Blueprint("history", __name__, url_prefix="/past-terms")
tabs = [Tab(40, N_("Past terms"), "history.index")]


class Selection(BaseModel):
    course: list[str]
    everything: bool = False  # that the search finds, on any page
    search: str = ""

    @property
    def ids(self) -> set[str] | None:
        if not (self.course or self.everything):
            raise InputError(_("Tick at least one course."))
        return None if self.everything else set(self.course)


class PassRule(BaseModel):
    basis: Literal["grade", "completion"] = Field(title="Who passed")
    mark: float | None = Field(None, ge=0, le=100, title="Pass mark")

    @property
    def pass_mark(self) -> float | None:
        if self.basis == "grade" and self.mark is None:
            raise InputError(_("Give a pass mark from 0 to 100."))
        return self.mark if self.basis == "grade" else None


@blueprint.get("/")
@for_admin()
def index(site: Site, admin: Admin) -> ResponseReturnValue:
    return _page(site)


@blueprint.post("/pass-mark")
@for_admin()
def set_pass_mark(site: Site, admin: Admin) -> ResponseReturnValue:
    courses, pass_mark = _selected(site), read_form(PassRule).pass_mark
    count = sum(overview.set_pass_mark(site, course.id, pass_mark) for course in courses)
    return _done(ngettext("Changed %d course.", "Changed %d courses.", count), count, len(courses))


@blueprint.post("/again")
@for_admin()
def import_again(site: Site, admin: Admin) -> ResponseReturnValue:
    courses = _selected(site)
    count = sum(overview.import_again(site, course.id) for course in courses)
    return _done(_importing(count), count, len(courses))


@blueprint.post("/remove")
@for_admin()
def remove(site: Site, admin: Admin) -> ResponseReturnValue:
    courses = _selected(site)
    if "confirmed" not in request.form:
        return render_template("admin/history/remove.html", courses=courses)
    for course in courses:
        overview.ask_to_remove(site, course.id)
    return redirect(url_for(".index"), 303)


@blueprint.post("/bundles")
@for_admin(max_bytes=LARGEST_ARCHIVE + REST_OF_THE_FORM)
def upload(site: Site, admin: Admin) -> ResponseReturnValue:
    platform_id = request.form.get("platform", 0, int)
    bundle_uploads.upload_bundle(site, platform_id, *sent_file())
    return redirect(url_for(".index"), 303)


@blueprint.post("/bundles/<int:platform_id>/<int:upload_id>/discard")
@for_admin()
def discard(site: Site, admin: Admin, platform_id: int, upload_id: int) -> ResponseReturnValue:
    bundle_uploads.discard_bundle(site, platform_id, upload_id)
    return redirect(url_for(".index"), 303)


@blueprint.get("/lms/<int:deployment_id>")
@for_admin()
def offer(site: Site, admin: Admin, deployment_id: int) -> ResponseReturnValue:
    return _offer_page(site, deployment_id)


@blueprint.post("/lms/<int:deployment_id>/list")
@for_admin()
def read_catalogue(site: Site, admin: Admin, deployment_id: int) -> ResponseReturnValue:
    catalogue.ask_for_listing(site, deployment_id)
    return redirect(url_for(".offer", deployment_id=deployment_id), 303)


@blueprint.post("/lms/<int:deployment_id>")
@for_admin()
def choose(site: Site, admin: Admin, deployment_id: int) -> ResponseReturnValue:
    chosen, rule = read_form(Selection), read_form(PassRule)
    count = catalogue.choose_courses(site, deployment_id, chosen.ids, rule.pass_mark, chosen.search)
    return redirect_with_notice(url_for(".index"), _importing(count) % count)


def _selected(site: Site) -> list[Course]:
    selection = read_form(Selection)
    ids = None if selection.ids is None else request.form.getlist("course", int)
    return overview.selected_courses(site, ids, selection.search)


def _importing(count: int) -> str:
    return ngettext("Importing %d course.", "Importing %d courses.", count)


def _done(notice: str, count: int, selected: int) -> ResponseReturnValue:
    others = " " + _("Courses from a bundle keep its outcomes.") if count < selected else ""
    return redirect_with_notice(url_for(".index"), notice % count + others)


def _size_refusal() -> str:
    return _(
        "That file is larger than %d MB, so it was not uploaded. "
        "Use the command “courselight history import”, or import fewer terms at a time."
    ) % (LARGEST_ARCHIVE >> 20)


def _page(site: Site, error: str | None = None) -> str:
    search = request.args.get("search", "")
    return render_template(
        "admin/history/index.html",
        error=error,
        search=search,
        terms=overview.past_terms(site, search, asked_page()),
        platforms=[(one.platform.id, one.platform.name) for one in list_platforms(site)],
        deployments=catalogue.deployments_with_access(site),
        uploads=bundle_uploads.recent_bundles(site),
        largest_file=LARGEST_ARCHIVE,
        size_refusal=_size_refusal(),
    )


def _offer_page(site: Site, deployment_id: int, error: str | None = None) -> str:
    search = request.args.get("search", "")
    offer = catalogue.offer(site, deployment_id, search, asked_page())
    with site.database.read() as session:
        pass_mark = usual_pass_mark(session, deployment_id)
    return render_template(
        "admin/history/choose.html", offer=offer, search=search, error=error, pass_mark=pass_mark
    )


def _page_with(error: str) -> str:
    if deployment_id := (request.view_args or {}).get("deployment_id"):
        return _offer_page(current_site(), deployment_id, error)
    return _page(current_site(), error)


show_refusals(blueprint, _page_with, _size_refusal)
