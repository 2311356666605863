"""What a source of course data offers. `tests/adapters/contract.py` holds every adapter to it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import polars as pl

from courselight.errors import CourselightError
from courselight.i18n import N_, _
from courselight.records import schemas
from courselight.records.members import Member
from courselight.records.periods import Period
from courselight.records.streams import Stream

Cursor = dict[str, Any]  # anything that JSON can hold; only its adapter looks inside

OWN_LINK = N_("a visit to Courselight itself")  # why a page has `dropped` a click


def _of_one_course(schema: pl.Schema, **more: pl.DataType) -> pl.Schema:
    return pl.Schema({name: kind for name, kind in schema.items() if name != "course"} | more)


# The columns of a page. `learner` is the LMS's id of a person.
COLUMNS = {
    Stream.ITEMS: _of_one_course(schemas.ITEMS),
    Stream.ASSESSMENTS: _of_one_course(schemas.ASSESSMENTS),
    Stream.SUBMISSIONS: _of_one_course(schemas.SUBMISSIONS, inferred=pl.Boolean()),
    Stream.EVENTS: _of_one_course(schemas.EVENTS, id=pl.String()),
}
# The columns that are never null. Any other may be left out.
REQUIRED = {
    Stream.ITEMS: ("item",),
    Stream.ASSESSMENTS: ("assessment",),
    Stream.SUBMISSIONS: ("assessment", "learner"),
    Stream.EVENTS: ("learner", "time"),
}


class NotOfferedError(CourselightError):
    """The source cannot give this stream, which is no failure. The text says what access would."""


@dataclass(frozen=True, kw_only=True)
class CourseDetails:
    """Fills in what nobody has set yet. None means that this source does not say."""

    starts_at: datetime | None = None
    ends_at: datetime | None = None
    timezone: str | None = None
    series: str | None = None


@dataclass(frozen=True)
class Roster:
    members: Sequence[Member]
    gap: str | None = None  # why someone who is enrolled may be missing; then nobody is let go


@dataclass(frozen=True)
class Page:
    """Rows that are stored in one transaction with the cursor that follows them."""

    rows: pl.DataFrame = field(default_factory=pl.DataFrame)
    cursor: Cursor | None = None  # None leaves the stored one
    # For events: the time of which this source has now given every click. None claims nothing,
    # which suits a page in mid-pass, and posts or attempts that stand in for clicks.
    covers: Period | None = None
    whole: bool = False  # replaces all that this source gave before in this stream
    gap: str | None = None  # what is known to be missing, and why; the sync is then partial
    dropped: Mapping[str, int] = field(default_factory=dict)  # rows left out on purpose, by reason


class Adapter:
    """One source's view of one course. Override what the source can give.

    A method raises `NotOfferedError` for what the source or its access lacks, `PassingError` for
    what a retry may mend and `LastingError` for what needs a person. None of these is ever an
    empty page. Pages yielded before an error stay stored, and the next sync resumes after them.

    `cursor` is None at first, and then the last one stored. `window` runs from shortly before the
    course's start to now: all of it is wanted, and rows outside it do no harm.
    """

    def details(self) -> CourseDetails:
        return CourseDetails()

    def roster(self) -> Roster:
        """Staff as well as students, read to the last page."""
        raise NotOfferedError(_("This source does not list people."))

    def items(self, cursor: Cursor | None, window: Period) -> Iterator[Page]:
        """Pages, files and activities, under the ids that events use."""
        raise NotOfferedError(_("This source does not list the course's contents."))

    def assessments(self, cursor: Cursor | None, window: Period) -> Iterator[Page]:
        """Never Courselight's own gradebook column, here or in `submissions`."""
        raise NotOfferedError(_("This source has no deadlines."))

    def submissions(self, cursor: Cursor | None, window: Period) -> Iterator[Page]:
        """A row for each attempt. A page replaces all attempts of each learner and assessment
        that it names, so a row without `submitted_at` takes back what was stored.

        A row is `inferred` if nothing was handed in and it rests on a mark, as for work on paper.
        """
        raise NotOfferedError(_("This source has no submissions or marks."))

    def events(self, cursor: Cursor | None, window: Period) -> Iterator[Page]:
        """Clicks, with a `count` of 1 unless given. Giving one again is harmless: overlap freely.

        Rows with an `id` count once each, however pages are cut. Rows without one are summed by
        learner, minute, item and kind within a page, and the highest sum of any page stands; so
        keep such a minute on one page.
        """
        raise NotOfferedError(_("This source has no clicks."))

    def close(self) -> None:
        """Give back connections."""


def pages_of(
    adapter: Adapter, stream: Stream, cursor: Cursor | None, window: Period
) -> Iterator[Page]:
    return {
        Stream.ITEMS: adapter.items,
        Stream.ASSESSMENTS: adapter.assessments,
        Stream.SUBMISSIONS: adapter.submissions,
        Stream.EVENTS: adapter.events,
    }[stream](cursor, window)


def rows_of(page: Page, stream: Stream) -> pl.DataFrame:
    """The page's rows with every column of the stream. Breaking the contract is a bug."""
    if unknown := set(page.rows.columns) - set(COLUMNS[stream]):
        raise ValueError(f"a page of {stream} has unknown columns: {sorted(unknown)}")
    if any(isinstance(kind, pl.Datetime) and not kind.time_zone for kind in page.rows.dtypes):
        raise ValueError(f"a page of {stream} has times without a zone")
    rows = schemas.conform(page.rows, COLUMNS[stream])
    if empty := [column for column in REQUIRED[stream] if rows[column].has_nulls()]:
        raise ValueError(f"a page of {stream} has rows without {empty[0]}")
    return rows
