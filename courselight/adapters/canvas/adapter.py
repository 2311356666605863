"""A course as Canvas's REST API shows it to a teacher or an admin."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import polars as pl

from courselight.adapters.canvas.analytics import HourlyAnalytics
from courselight.adapters.canvas.client import RefusedError
from courselight.adapters.canvas.contents import item_rows
from courselight.adapters.canvas.course import CanvasCourse
from courselight.adapters.canvas.coursework import Coursework, OwnColumns
from courselight.adapters.canvas.discussions import post_pages, topics_of
from courselight.adapters.canvas.rounds import round_pages
from courselight.adapters.canvas.submissions import submission_pages
from courselight.adapters.interface import (
    COLUMNS,
    Adapter,
    CourseDetails,
    Cursor,
    NotOfferedError,
    Page,
    Roster,
)
from courselight.i18n import _
from courselight.records.periods import Period
from courselight.records.streams import Stream


class CanvasAdapter(Adapter):
    def __init__(self, course: CanvasCourse, own: OwnColumns) -> None:
        self._course = course
        self._work = Coursework(course, own)

    def details(self) -> CourseDetails:
        facts = self._course.facts
        return CourseDetails(
            starts_at=facts.starts_at,
            ends_at=facts.ends_at,
            timezone=facts.time_zone,
            series=facts.course_code,
        )

    def roster(self) -> Roster:
        with _unless_refused():
            return Roster(self._course.members(), self._course.gap)

    def items(self, cursor: Cursor | None, window: Period) -> Iterator[Page]:
        with _unless_refused():
            yield Page(pl.DataFrame(item_rows(self._work), COLUMNS[Stream.ITEMS]), whole=True)

    def assessments(self, cursor: Cursor | None, window: Period) -> Iterator[Page]:
        with _unless_refused():
            weights = self._work.weights()
        rows = [
            {
                "assessment": key,
                "title": one.name,
                "due_at": one.due_for_all_at,
                "weight": weights[key],
                "kind": "quiz" if one.quiz_id or one.is_quiz_lti_assignment else "assignment",
            }
            for key, one in self._work.graded.items()
        ]
        yield Page(pl.DataFrame(rows, COLUMNS[Stream.ASSESSMENTS]), whole=True)

    def submissions(self, cursor: Cursor | None, window: Period) -> Iterator[Page]:
        with _unless_refused():
            self._require_the_whole_class()
            yield from submission_pages(self._work, cursor, window.end)

    def events(self, cursor: Cursor | None, window: Period) -> Iterator[Page]:
        """Views and posts. Either does without the other."""
        with _unless_refused():
            self._require_the_whole_class()
        course, now, cursors = self._course, window.end, dict(cursor or {})

        def keeping(part: str, pages: Iterator[Page]) -> Iterator[Page]:
            for page in pages:
                cursors[part] = page.cursor or cursors.get(part)
                yield replace(page, cursor=dict(cursors))

        views = round_pages(course, HourlyAnalytics(course, now), cursors.get("views"), window)
        no_views = None
        try:
            yield from keeping("views", views)
        except NotOfferedError as reason:
            no_views = reason
        try:
            topics = topics_of(course)
        except RefusedError as refusal:
            yield Page(gap=str(refusal))
        else:
            yield from keeping("posts", post_pages(course, topics, cursors.get("posts"), now))
        if no_views and not cursors.get("posts"):
            raise no_views
        if no_views:
            yield Page(gap=_("Only discussion posts are known. %s") % no_views)

    def close(self) -> None:
        self._course.client.close()

    def _require_the_whole_class(self) -> None:
        # The students of other sections would look as if they did nothing.
        if self._course.sees_some_sections_only:
            raise NotOfferedError(str(self._course.gap))


@contextmanager
def _unless_refused() -> Iterator[None]:
    try:
        yield
    except RefusedError as refusal:
        raise NotOfferedError(str(refusal)) from None
