"""One student's page, and what staff do about them."""

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, Field

from courselight.errors import InputError
from courselight.i18n import _, ngettext
from courselight.services.access import Viewer
from courselight.services.outbox.letters import Letter
from courselight.services.site import Site
from courselight.services.warnings import actions, messages, students
from courselight.services.warnings.corrections import settle_correction
from courselight.store.tables.base import LARGEST_ID
from courselight.store.tables.follow_ups import Dismissal
from courselight.web.course.warnings.area import blueprint, for_staff
from courselight.web.forms import read_form
from courselight.web.notices import redirect_with_notice


class Submitted(BaseModel):
    seen: int = Field(0, ge=0, le=LARGEST_ID)  # the version of the history that the page showed
    subject: str = ""
    text: str = ""
    weeks: int = 1
    reason: Dismissal | None = None


@blueprint.get("/<int:person_id>")
@for_staff
def student(site: Site, viewer: Viewer, person_id: int) -> str:
    return _student_page(site, viewer, person_id)


@blueprint.post("/<int:person_id>/notes")
@for_staff
def add_note(site: Site, viewer: Viewer, person_id: int) -> ResponseReturnValue:
    form = read_form(Submitted)
    try:
        actions.add_note(site, viewer, person_id, form.seen, form.text)
    except InputError as error:
        return _student_page(site, viewer, person_id, str(error)), 400
    return _back(person_id, _("The note is saved."))


@blueprint.get("/<int:person_id>/message")
@for_staff
def write(site: Site, viewer: Viewer, person_id: int) -> str:
    return _message_page(site, viewer, person_id)


@blueprint.post("/<int:person_id>/message")
@for_staff
def send(site: Site, viewer: Viewer, person_id: int) -> ResponseReturnValue:
    form = read_form(Submitted)
    try:
        messages.send_message(site, viewer, person_id, form.seen, Letter(form.subject, form.text))
    except InputError as error:
        return _message_page(site, viewer, person_id, str(error)), 400
    return _back(person_id, _("Your message is on its way."))


@blueprint.post("/<int:person_id>/contacts")
@for_staff
def record_contact(site: Site, viewer: Viewer, person_id: int) -> ResponseReturnValue:
    actions.record_contact(site, viewer, person_id, read_form(Submitted).seen)
    return _back(person_id, _("Marked as contacted."))


@blueprint.post("/<int:person_id>/snooze")
@for_staff
def snooze(site: Site, viewer: Viewer, person_id: int) -> ResponseReturnValue:
    form = read_form(Submitted)
    actions.snooze(site, viewer, person_id, form.seen, form.weeks)
    notice = ngettext("Snoozed for %d week.", "Snoozed for %d weeks.", form.weeks)
    return _back(person_id, notice % form.weeks)


@blueprint.get("/<int:person_id>/set-aside")
@for_staff
def set_aside(site: Site, viewer: Viewer, person_id: int) -> str:
    return _set_aside_page(site, viewer, person_id)


@blueprint.post("/<int:person_id>/set-aside")
@for_staff
def dismiss(site: Site, viewer: Viewer, person_id: int) -> ResponseReturnValue:
    form = read_form(Submitted)
    try:
        actions.dismiss(site, viewer, person_id, form.seen, form.reason, form.text)
    except InputError as error:
        return _set_aside_page(site, viewer, person_id, str(error)), 400
    return _back(person_id, _("Dismissed. You can undo this under “Set aside” on the list."))


@blueprint.post("/<int:person_id>/restore")
@for_staff
def restore(site: Site, viewer: Viewer, person_id: int) -> ResponseReturnValue:
    actions.restore(site, viewer, person_id, read_form(Submitted).seen)
    return _back(person_id, _("They can appear on the list again."))


@blueprint.post("/<int:person_id>/corrections/<int:entry_id>")
@for_staff
def settle(site: Site, viewer: Viewer, person_id: int, entry_id: int) -> ResponseReturnValue:
    settle_correction(site, viewer, person_id, entry_id)
    return _back(person_id, _("Marked as read. The student can see that."))


def _back(person_id: int, notice: str) -> ResponseReturnValue:
    """To the page of the list that the action was taken from, or else to the student's."""
    if page := request.args.get("page", 0, int):
        return redirect_with_notice(url_for(".this_week", page=page), notice)
    return redirect_with_notice(url_for(".student", person_id=person_id), notice)


def _student_page(site: Site, viewer: Viewer, person_id: int, error: str | None = None) -> str:
    report = students.student_report(site, viewer, person_id)
    return render_template("warnings/student.html", report=report, error=error)


def _message_page(site: Site, viewer: Viewer, person_id: int, error: str | None = None) -> str:
    return render_template(
        "warnings/message.html",
        draft=messages.draft_for(site, viewer, person_id),
        longest_subject=messages.LONGEST_SUBJECT,
        longest_body=messages.LONGEST_BODY,
        error=error,
    )


def _set_aside_page(site: Site, viewer: Viewer, person_id: int, error: str | None = None) -> str:
    standing, history = students.student_history(site, viewer, person_id)
    return render_template(
        "warnings/set_aside.html",
        student=standing,
        history=history,
        snooze_weeks=actions.SNOOZE_WEEKS,
        error=error,
    )
