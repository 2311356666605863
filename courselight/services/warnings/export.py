"""The class, most urgent first, as a CSV file."""

from datetime import datetime

from courselight.analytics.warnings.reasons import describe
from courselight.i18n import _
from courselight.services.access import Permission, Viewer
from courselight.services.features import Feature
from courselight.services.site import Site
from courselight.services.spreadsheets import as_text, csv_file
from courselight.services.warnings.history import DISMISSAL_NAMES
from courselight.services.warnings.shortlist import shortlist
from courselight.services.warnings.standings import Standing, reasons_of
from courselight.services.warnings.status import status_of


def export_class(site: Site, viewer: Viewer) -> bytes:
    viewer.require(Permission.SEE_STUDENTS, Feature.WARNINGS)
    with site.database.read() as session:
        status = status_of(site, session, viewer)
        chosen = shortlist(session, viewer, status.week, status.now)
        reasons = reasons_of(session, viewer, status.week, chosen.everyone)
    listed = {student.person_id for student in chosen.listed}
    recovered = {student.person_id for student in chosen.recovered}

    def day(moment: datetime | None) -> str:
        return str(viewer.course.day_of(moment)) if moment else ""

    def row(student: Standing) -> list[str]:
        person_id, history = student.person_id, chosen.histories[student.person_id]
        contact, aside = history.last_contact, history.set_aside(status.now)
        texts = [
            student.name,
            student.lms_id,
            student.band_name,
            _("Yes") if person_id in listed else "",
            _("New") if person_id in chosen.new else _("Recovered") * (person_id in recovered),
            "; ".join(map(describe, reasons[person_id])),
            _(DISMISSAL_NAMES[aside.dismissal]) if aside and aside.dismissal else "",
        ]
        until = aside.snoozed_until if aside else None
        moments = [until, contact.made_at if contact else None, status.as_of]
        return [*map(as_text, texts), *map(day, moments)]

    headings = [_("Name"), _("LMS id"), _("Band"), _("On your list"), _("Change"), _("Reasons")]
    headings += [_("Dismissed"), _("Snoozed until"), _("Last contact"), _("Data up to")]
    return csv_file([headings, *map(row, chosen.everyone)])
