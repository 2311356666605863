"""A quiz's results as a CSV file: a row for each attempt, and for each student without one."""

from datetime import datetime

from courselight.i18n import _
from courselight.services.access import Viewer
from courselight.services.quizzes.results import named_results
from courselight.services.site import Site
from courselight.services.spreadsheets import as_text, csv_file
from courselight.store.tables.quizzes import Attempt


def export_results(site: Site, viewer: Viewer, key: str) -> bytes:
    students = named_results(site, viewer, key)

    def local(moment: datetime | None) -> str:
        return f"{moment.astimezone(viewer.course.zone):%Y-%m-%d %H:%M:%S}" if moment else ""

    def cells(attempt: Attempt) -> list[object]:
        times = [local(attempt.started_at), local(attempt.closed_at)]
        if attempt.marks is None:
            return [_("Under way"), *times, "", attempt.length, ""]
        state = _("Time ran out") if attempt.ran_out else _("Handed in")
        marks, percent = round(attempt.marks, 2), round(100 * attempt.share, 2)
        return [state, *times, f"{marks:g}", attempt.length, f"{percent:g}"]

    headings = [_("Name"), _("LMS id"), _("Attempt"), _("State"), _("Started"), _("Ended")]
    rows: list[list[object]] = [[*headings, _("Marks"), _("Out of"), _("Per cent"), _("Best")]]
    for student in students:
        who = [as_text(student.person.name or ""), as_text(student.person.lms_id)]
        rows += [
            [*who, number, *cells(attempt), _("Yes") if attempt is student.best else ""]
            for number, attempt in enumerate(student.attempts, start=1)
        ] or [[*who, "", _("Not started"), *[""] * 6]]
    return csv_file(rows)
