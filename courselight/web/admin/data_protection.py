"""What is held and why, how long it is kept, and who looked at it."""

from typing import Any

from flask import Blueprint, Response, render_template, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, Field

from courselight.i18n import N_, _
from courselight.services.features import DESCRIPTIONS
from courselight.services.privacy import looks, retention_settings, retention_wording
from courselight.services.privacy.inventory import KINDS, Keeping
from courselight.services.privacy.look_file import log_file
from courselight.services.privacy.processing_record import processing_record
from courselight.services.privacy.retention import MONTHS, NOTICE
from courselight.services.site import Site
from courselight.store.tables.looks import Act
from courselight.store.tables.retention import Subject
from courselight.store.tables.sessions import Admin
from courselight.web.areas import Tab
from courselight.web.downloads import as_download
from courselight.web.forms import read_form
from courselight.web.guards import current_site, for_admin, shows
from courselight.web.notices import redirect_with_notice
from courselight.web.searches import redirect_to_results, searched_words

blueprint = Blueprint("data_protection", __name__, url_prefix="/privacy")
tabs = [Tab(70, N_("Privacy"), "data_protection.record")]

_ENTRIES_A_PAGE = 50
_PERIOD = f"/retention/<any({', '.join(Subject)}):subject>"


class Choice(BaseModel):
    months: int | None = Field(None, title=N_("Period"))


@blueprint.get("")
@for_admin()
def record(site: Site, admin: Admin) -> str:
    made = processing_record(site)
    return render_template("admin/data_protection/record.html", record=made, features=DESCRIPTIONS)


@blueprint.get("/retention")
@for_admin()
def retention(site: Site, admin: Admin) -> str:
    words = retention_wording.retention_in_words(site)
    return render_template(
        "admin/data_protection/retention.html",
        state=retention_settings.overview(site),
        choices=[(months, retention_wording.months_in_words(months)) for months in MONTHS],
        automatic=[
            (kind, words[kind.keeping])
            for kind in KINDS
            if kind.keeping in retention_wording.AUTOMATIC
        ],
        now=site.now(),
    )


@blueprint.get(_PERIOD)
@for_admin()
def preview(site: Site, admin: Admin, subject: str) -> str:
    months = request.args.get("months", type=int)
    going = retention_settings.preview(site, Subject(subject), months)
    return render_template(
        "admin/data_protection/preview.html", subject=Subject(subject), months=months, going=going
    )


@blueprint.post(_PERIOD)
@for_admin()
def set_period(site: Site, admin: Admin, subject: str) -> ResponseReturnValue:
    retention_settings.set_period(site, Subject(subject), read_form(Choice).months)
    return redirect_with_notice(url_for(".retention"), _("Saved. Nothing has been deleted."))


@blueprint.post("/retention/courses/<int:kept_id>")
@for_admin()
def keep(site: Site, admin: Admin, kept_id: int) -> ResponseReturnValue:
    keeping = "release" not in request.form
    retention_settings.keep_course(site, kept_id, keep=keeping)
    notice = _("The course will be kept.") if keeping else _("The period applies to it again.")
    return redirect_with_notice(url_for(".retention"), notice)


@blueprint.get("/log")
@blueprint.get("/log/older-than/<int:older_than>")
@for_admin()
@shows(Act.LOG_PAGE)
def log(site: Site, admin: Admin, older_than: int | None = None) -> str:
    search = searched_words()
    entries = looks.read_log(site, search, older_than, _ENTRIES_A_PAGE + 1)
    return render_template(
        "admin/data_protection/log.html",
        entries=entries[:_ENTRIES_A_PAGE],
        has_older=len(entries) > _ENTRIES_A_PAGE,
        is_first_page=older_than is None,
        search=search,
        kept=retention_wording.retention_in_words(site)[Keeping.LOG],
    )


@blueprint.post("/log")
@for_admin()
def search_log(site: Site, admin: Admin) -> ResponseReturnValue:
    return redirect_to_results(".log")


@blueprint.get("/log.csv")
@for_admin()
@shows(Act.LOG_FILE)
def download_log(site: Site, admin: Admin) -> Response:
    return as_download(log_file(site, searched_words()), "who-looked-at-whom.csv")


@blueprint.app_template_global()
def retention_terms() -> dict[str, Any]:
    return {
        "names": retention_wording.SUBJECT_NAMES,
        "rule": retention_wording.rule_in_words,
        "notice_days": NOTICE.days,
    }


@blueprint.app_template_global()
def coming_deletions() -> retention_settings.Coming:
    return retention_settings.coming_deletions(current_site())
