"""A course through stock web services: its people, contents and work, but no clicks."""

from collections.abc import Iterator

import polars as pl

from courselight.adapters.interface import (
    COLUMNS,
    Adapter,
    CourseDetails,
    Cursor,
    NotOfferedError,
    Page,
    Roster,
)
from courselight.adapters.moodle.web_services import omissions
from courselight.adapters.moodle.web_services.course import MoodleCourse
from courselight.adapters.moodle.web_services.gradebook import tasks_of
from courselight.adapters.moodle.web_services.ration import Ration
from courselight.adapters.moodle.web_services.replies import moment
from courselight.adapters.moodle.web_services.submissions import Batch, Row, Submissions
from courselight.adapters.moodle.web_services.traces import traces
from courselight.i18n import _
from courselight.records.periods import Period
from courselight.records.streams import Stream


class WebServicesAdapter(Adapter):
    def __init__(self, course: MoodleCourse, *, log_is_read: bool = False) -> None:
        self._course = course
        self._log_is_read = log_is_read

    def details(self) -> CourseDetails:
        settings = self._course.settings
        return CourseDetails(starts_at=moment(settings.startdate), ends_at=moment(settings.enddate))

    def roster(self) -> Roster:
        return Roster(list(self._course.members.values()), omissions.of_people(self._course))

    def items(self, cursor: Cursor | None, window: Period) -> Iterator[Page]:
        rows = [
            {
                "item": str(module.id),
                "title": module.name,
                "kind": module.kind,
                "section": section.name,
                "position": position,
                "url": module.url,
                "visible": shown,
            }
            for position, (section, module, shown) in enumerate(self._course.in_page_order())
        ]
        yield Page(_frame(rows, Stream.ITEMS), whole=True, gap=omissions.of_contents(self._course))

    def assessments(self, cursor: Cursor | None, window: Period) -> Iterator[Page]:
        course = self._course
        # Where every enrolment has run out, one former student's report lists the items.
        reports = course.reports or course.reports_of_those_who_left(most=1)
        rows = [
            {
                "assessment": task.id,
                "title": task.title,
                "due_at": moment(task.due),
                "weight": task.weight,
                "kind": task.kind,
            }
            for task in tasks_of(course, reports)
        ]
        gap = omissions.of_grade_items(course)
        yield Page(_frame(rows, Stream.ASSESSMENTS), whole=bool(course.reports), gap=gap)

    def submissions(self, cursor: Cursor | None, window: Period) -> Iterator[Page]:
        reader = Submissions(self._course, cursor or {}, Ration(window.end), window.end)
        return (_page(batch, Stream.SUBMISSIONS) for batch in reader.batches())

    def events(self, cursor: Cursor | None, window: Period) -> Iterator[Page]:
        if self._log_is_read:
            raise NotOfferedError(_("Posts and visits come from Moodle's log instead."))
        batches = traces(self._course, cursor or {}, Ration(window.end))
        return (_page(batch, Stream.EVENTS) for batch in batches)

    def close(self) -> None:
        self._course.client.close()


def _page(batch: Batch, stream: Stream) -> Page:
    return Page(_frame(batch.rows, stream), batch.cursor, gap=batch.gap)


def _frame(rows: list[Row], stream: Stream) -> pl.DataFrame:
    return pl.DataFrame(rows, COLUMNS[stream])
