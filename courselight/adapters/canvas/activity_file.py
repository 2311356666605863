"""Canvas's course activity report: a row for each student, piece of content and day."""

from datetime import timedelta

import polars as pl

from courselight.adapters.activity_columns import (
    answered_columns,
    column_question,
    plain_header,
    times_of,
)
from courselight.adapters.activity_names import learners_by_name
from courselight.adapters.activity_reading import ActivityFile, ReadingOptions
from courselight.adapters.canvas.assets import IDS_PER_SHARD
from courselight.adapters.interface import OWN_LINK
from courselight.adapters.saved.table import SavedTable
from courselight.adapters.saved.values import read_numbers
from courselight.i18n import N_, _
from courselight.records.periods import Period

NO_CLICKS = N_("no views and no participation")
REPEATED = N_("a repeat of another row")

_LABELS = {
    "learner": N_("Student's Canvas id"),
    "name": N_("Student's name"),
    "time": N_("Time of the first view"),
    "day": N_("Day"),
    "last": N_("Time of the last view"),
    "kind": N_("Content type"),
    "title": N_("Content name"),
    "views": N_("Number of views"),
    "participations": N_("Number of participations"),
    "course": N_("Course's Canvas id"),
}
_HEADERS = {
    "learner": ("globalstudentid", "studentid", "userid", "canvasuserid"),
    "name": ("studentname", "fullname", "name", "sortablename"),
    "time": ("firstaccesstime", "firstviewed", "firstaccess"),
    "day": ("startdate",),
    "last": ("lastaccesstime", "lastviewed", "lastaccess"),
    "kind": ("contenttype",),
    "title": ("contentname",),
    "views": ("pageviewcount", "timesviewed"),
    "participations": ("participationcount", "timesparticipated"),
    "course": ("globalcourseid", "courseid"),
}
_ONE_OF_EACH = (("learner", "name"), ("time", "day"), ("views", "participations"))
_MOST_CLICKS = 1_000_000


def read_canvas_activity(table: SavedTable, options: ReadingOptions) -> ActivityFile:
    columns = _columns(table, options)

    def text(field: str) -> pl.Series:
        absent = pl.Series(dtype=pl.String).extend_constant(None, table.rows.height)
        return table.rows[columns[field]] if field in columns else absent

    counts = {
        field: read_numbers(table, columns[field], least=0, most=_MOST_CLICKS, whole=True)
        for field in ("views", "participations")
        if field in columns
    }
    times = _times(table, columns, options)
    rows = pl.select(
        learner=_local_ids(table, columns["learner"]) if "learner" in columns else text("learner"),
        name=text("name"),
        time=pl.coalesce(times[field] for field in ("time", "day") if field in times),
        # "course.pages.page" is a page.
        kind=text("kind").str.to_lowercase().str.extract(r"([^.]+)$").str.replace_all(" ", "_"),
        title=text("title"),
        # Taking part is a page view too.
        count=pl.max_horizontal(*counts.values()).fill_null(0).cast(pl.Int32),
    )
    # The report has titles but no ids. Where Canvas's API has named the item, it is the same one.
    made_up = pl.concat_str(pl.col("kind").fill_null(""), "title", separator=":")
    known = pl.col("title").replace_strict(options.items, default=None, return_dtype=pl.String)
    rows = rows.with_columns(item=pl.coalesce(known, made_up))
    if "views" in counts:
        uncounted = counts["views"].is_null() & (rows["count"] == 0)
        table.refuse(uncounted, columns["views"], _("gives no number."))
    undated = rows["time"].is_null() & (rows["count"] > 0)
    table.refuse(undated, columns.get("time") or columns["day"], _("is empty."))
    clicked = rows.filter(pl.col("count") > 0)
    # A student in two sections is listed twice. Without exact times, equal rows may both be real.
    distinct = clicked.unique(maintain_order=True) if "time" in columns else clicked
    people = dict(distinct.select("learner", "name").drop_nulls().unique().sort("name").iter_rows())
    own = pl.col("title").is_in(list(options.own_links)) & pl.col("kind").str.contains("tool")
    studied = distinct.remove(own)
    named = learners_by_name(studied, people, options)
    dropped = {
        NO_CLICKS: rows.height - clicked.height,
        REPEATED: clicked.height - distinct.height,
        OWN_LINK: distinct.height - studied.height,
    }
    new_items = distinct.filter(known.is_null())
    moments = pl.concat(times.values()).drop_nulls().sort()
    courses = _local_ids(table, columns["course"]) if "course" in columns else text("course")
    return ActivityFile(
        kind="canvas_activity",
        rows=rows.height,
        events=named.rows.select("learner", "time", "item", "kind", "count"),
        covers=Period(moments[0], moments[-1]) if named.rows.height else None,
        dropped={reason: count for reason, count in (dropped | named.dropped).items() if count},
        gap=named.gap,
        items=new_items.select("item", "title", "kind").drop_nulls("item").unique().sort("item"),
        people=people,
        lms_course_ids=set(courses.drop_nulls().unique()),
    )


def _columns(table: SavedTable, options: ReadingOptions) -> dict[str, str]:
    headers = {plain_header(header): header for header in table.rows.columns}
    known = {
        field: next((headers[one] for one in spellings if one in headers), "")
        for field, spellings in _HEADERS.items()
    }
    chosen = known | answered_columns(table, options)
    found = {field: header for field, header in chosen.items() if header}
    if missing := [fields[0] for fields in _ONE_OF_EACH if not found.keys() & fields]:
        raise column_question(table, _LABELS, found, missing)
    return found


def _times(
    table: SavedTable, columns: dict[str, str], options: ReadingOptions
) -> dict[str, pl.Series]:
    """Clicks are dated by the first view, which stays the same when a day is downloaded again."""
    fields: list[str] = [field for field in ("time", "day", "last") if field in columns]
    read = times_of(table, [columns[field] for field in fields], options)
    times = dict(zip(fields, read, strict=True))
    if "last" in times:
        cause = _("is days after the first view. Use the report that has a row for each day.")
        table.refuse(times["last"] - read[0] > timedelta(days=2), columns["last"], cause)
    return times


def _local_ids(table: SavedTable, column: str) -> pl.Series:
    """Null where a spreadsheet has rounded a global id, which has more than its 15 digits."""
    texts = table.rows[column].str.replace(r"\.0$", "")
    in_powers = texts.str.contains(r"^\d([.,]\d+)?[Ee]\+?\d+$")
    ids = texts.cast(pl.Int64, strict=False)
    table.refuse(texts.is_not_null() & ids.is_null() & ~in_powers, column, _("is not a Canvas id."))
    long = texts.filter(ids >= 10**15)
    zeroed = long.len() > 0 and long.str.contains(r"^\d{15}0+$").all()
    local = (ids % IDS_PER_SHARD).cast(pl.String)
    return local.clear(local.len()) if zeroed else local
