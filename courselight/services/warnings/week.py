"""The instructor's week."""

from collections import Counter
from dataclasses import dataclass

from courselight.analytics.warnings.reasons import describe
from courselight.services.access import Permission, Viewer
from courselight.services.features import Feature
from courselight.services.paging import Paged, page_of_students
from courselight.services.site import Site
from courselight.services.warnings.charts import clicks_since_enrolling
from courselight.services.warnings.history import Entry
from courselight.services.warnings.shortlist import Shortlist, shortlist
from courselight.services.warnings.standings import Standing, reasons_of
from courselight.services.warnings.status import Status, status_of
from courselight.services.warnings.weekly_activity import WeeklyActivity
from courselight.store.tables.warnings import Band

_TOP_REASONS = 3


@dataclass(frozen=True)
class WeeklyList:
    status: Status
    shortlist: Shortlist
    page: Paged[Standing]
    reasons: dict[int, list[str]]  # by person id
    activity: WeeklyActivity

    @property
    def bands(self) -> Counter[Band]:
        return Counter(student.band for student in self.shortlist.everyone if not student.opted_out)

    @property
    def opted_out(self) -> int:
        return sum(student.opted_out for student in self.shortlist.everyone)

    @property
    def contacted(self) -> int:
        histories = (self.shortlist.histories[each.person_id] for each in self.shortlist.listed)
        return sum(history.contacted_lately(self.status.now) for history in histories)

    @property
    def corrections(self) -> list[tuple[Standing, Entry]]:
        return [
            (student, entry)
            for student in self.shortlist.everyone
            for entry in self.shortlist.histories[student.person_id].open_corrections
        ]


def weekly_list(site: Site, viewer: Viewer, page: int = 1) -> WeeklyList:
    viewer.require(Permission.SEE_STUDENTS, Feature.WARNINGS)
    with site.database.read() as session:
        status = status_of(site, session, viewer)
        chosen = shortlist(session, viewer, status.week, status.now)
        shown = page_of_students(chosen.listed, page)
        reasons = {
            person_id: [describe(reason) for reason in theirs[:_TOP_REASONS]]
            for person_id, theirs in reasons_of(session, viewer, status.week, shown.rows).items()
        }
        enrolled_at = {student.person_id: student.watched_from for student in shown.rows}
        activity = clicks_since_enrolling(session, viewer.course, enrolled_at, status.as_of)
    return WeeklyList(status, chosen, shown, reasons, activity)
