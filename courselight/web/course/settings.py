"""Setting a course up, and changing that later."""

from datetime import date

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, Field

from courselight.clock import timezone_names
from courselight.errors import InputError
from courselight.i18n import N_, _, ngettext
from courselight.services import features
from courselight.services.access import Permission, Viewer, is_unlimited
from courselight.services.courses import copying, members, settings
from courselight.services.courses.link_targets import link_choices
from courselight.services.grades import columns
from courselight.services.site import Site
from courselight.services.sync.freshness import freshness
from courselight.store.tables.looks import Act
from courselight.web.areas import Tab
from courselight.web.forms import read_form
from courselight.web.guards import for_course, shows
from courselight.web.notices import redirect_with_notice
from courselight.web.searches import redirect_to_results, searched_words

blueprint = Blueprint("settings", __name__, url_prefix="/settings")
tabs = [Tab(90, N_("Settings"), "settings.form")]

for_instructors = for_course(Permission.CONFIGURE)


class SettingsForm(BaseModel):
    starts_on: date = Field(title="First day")
    ends_on: date | None = Field(None, title="Last day")
    timezone: str = Field(title="Time zone")
    holiday_weeks: list[date] = Field(title="Holiday weeks")
    features: list[str]


class CorrectionForm(BaseModel):
    correction: members.Correction


@blueprint.get("/")
@for_instructors
def form(site: Site, viewer: Viewer) -> ResponseReturnValue:
    return _page(site, viewer)


@blueprint.post("/")
@for_instructors
def save(site: Site, viewer: Viewer) -> ResponseReturnValue:
    try:
        chosen = settings.CourseSettings(**dict(read_form(SettingsForm)))
        settings.save_settings(site, viewer, chosen)
    except InputError as error:
        return _page(site, viewer, str(error)), 400
    first_time = viewer.course.set_up_at is None
    return redirect_with_notice(url_for("home.welcome" if first_time else ".form"), _("Saved."))


@blueprint.post("/copy/<int:source_id>")
@for_instructors
def copy(site: Site, viewer: Viewer, source_id: int) -> ResponseReturnValue:
    count = copying.copy_from(site, viewer, source_id)
    notice = ngettext(
        "Copied the settings and %d question.", "Copied the settings and %d questions.", count
    )
    left = _("Exams wait for you to give them dates and publish them.")
    return redirect_with_notice(url_for(".form"), f"{notice % count} {left}")


@blueprint.post("/grades")
@for_instructors
def add_column(site: Site, viewer: Viewer) -> ResponseReturnValue:
    columns.add_column(site, viewer, request.form.get("target", ""))
    return redirect_with_notice(url_for(".form"), _("The column is on its way to the gradebook."))


@blueprint.post("/grades/send")
@for_instructors
def send_grades(site: Site, viewer: Viewer) -> ResponseReturnValue:
    columns.send_again(site, viewer)
    return redirect_with_notice(url_for(".form"), _("Grades are being sent."))


@blueprint.get("/people")
@for_instructors
@shows(Act.CLASS_LIST)
def people(site: Site, viewer: Viewer) -> ResponseReturnValue:
    search = searched_words()
    listed = members.list_members(site, viewer, search)
    return render_template(
        "settings/people.html", members=listed, search=search, is_unlimited=is_unlimited
    )


@blueprint.post("/people/search")
@for_instructors
def find(site: Site, viewer: Viewer) -> ResponseReturnValue:
    return redirect_to_results(".people")


@blueprint.post("/people/<int:person_id>")
@for_instructors
def correct(site: Site, viewer: Viewer, person_id: int) -> ResponseReturnValue:
    members.correct_member(site, viewer, person_id, read_form(CorrectionForm).correction)
    return redirect_with_notice(url_for(".people"), _("Saved."))


@blueprint.post("/people")
@for_instructors
def read_roster(site: Site, viewer: Viewer) -> ResponseReturnValue:
    members.ask_for_roster(site, viewer)
    return redirect_with_notice(url_for(".people"), _("The class list is being read."))


def _page(site: Site, viewer: Viewer, error: str | None = None) -> str:
    today = site.now().astimezone(viewer.course.zone).date()
    stored = settings.settings_of(viewer, today)
    with site.database.read() as session:
        return render_template(
            "settings/form.html",
            settings=stored,
            error=error,
            weeks=settings.weeks_on_offer(stored, today),
            timezones=timezone_names(),
            features=features.DESCRIPTIONS,
            offered=features.site_features(session),
            sources=freshness(session, viewer.course).sources,
            copy_offer=copying.copy_offer(session, viewer),
            columns=columns.column_states(session, viewer.course.id),
            gradable=[
                choice
                for choice in link_choices(session, viewer, site.now())
                if choice.grading_rule
            ],
        )
