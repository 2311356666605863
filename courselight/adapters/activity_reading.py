"""What every reader of an activity file is given, and what it gives back."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Literal
from zoneinfo import ZoneInfo

import polars as pl

from courselight.adapters.interface import Page
from courselight.adapters.saved.dates import Span
from courselight.records.periods import Period

_LONGEST_COURSE = timedelta(days=300)  # stands in for a date that is not set


@dataclass(frozen=True, kw_only=True)
class ReadingOptions:
    starts_at: datetime | None = None
    ends_at: datetime | None = None
    timezone: str = "UTC"  # of times without an offset
    roster: Mapping[str, str] = field(default_factory=dict)  # names by LMS id
    last_visits: Mapping[str, datetime] = field(default_factory=dict)  # by LMS id, where known
    items: Mapping[str, str] = field(default_factory=dict)  # known ids by title, where unique
    lms_course_id: str | None = None  # as the LMS numbers the course
    own_links: Collection[str] = ()  # Courselight's activities, by course module id or title
    answers: Mapping[str, str] = field(default_factory=dict)  # to any `QuestionError` so far
    names_as_ids: bool = False  # for a look at a file away from any roster

    @property
    def span(self) -> Span | None:
        start = self.starts_at or (self.ends_at and self.ends_at - _LONGEST_COURSE)
        if start is None:
            return None
        end, zone = self.ends_at or start + _LONGEST_COURSE, ZoneInfo(self.timezone)
        return start.astimezone(zone).date(), end.astimezone(zone).date()


@dataclass(frozen=True, kw_only=True)
class ActivityFile:
    kind: Literal["moodle_logs", "canvas_activity"]
    rows: int  # in the file: the events and the dropped rows together
    events: pl.DataFrame  # as a page of events has them
    covers: Period | None
    dropped: Mapping[str, int]  # by reason, which is translated when it is shown
    gap: str | None
    items: pl.DataFrame  # item, title and kind, as a page of items has them
    people: Mapping[str, str]  # names by LMS id
    lms_course_ids: Collection[str]

    @property
    def page(self) -> Page:
        return Page(self.events, covers=self.covers, dropped=self.dropped, gap=self.gap)
