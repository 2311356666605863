"""From the rows of a Logs file to the clicks that the log table would have given."""

from dataclasses import replace

import polars as pl

from courselight.adapters.activity_columns import times_of
from courselight.adapters.activity_names import learners_by_name
from courselight.adapters.activity_reading import ActivityFile, ReadingOptions
from courselight.adapters.moodle.log_rows import ACTS, LOG_COLUMNS, UNDESCRIBED, clicks_of
from courselight.adapters.moodle.logs_file.columns import find_columns
from courselight.adapters.moodle.logs_file.descriptions import described
from courselight.adapters.moodle.logs_file.logged_in_as import borrowed_names
from courselight.adapters.saved.table import ROW, SavedTable
from courselight.adapters.saved.values import stated
from courselight.errors import InputError
from courselight.i18n import _
from courselight.records.periods import Period

_TEXTS = ("name", "context", "label", "description", "origin")
_EVENT_OF_LABEL = {act.name: UNDESCRIBED if "*" in act.event else act.event for act in ACTS}
_SOMEONE = 1  # any id above 0, until the name gives the real one
_SMALLEST_CLASS = 5
_FEWEST_LACKING = 3


def log_entries(table: SavedTable, options: ReadingOptions) -> pl.DataFrame:
    """What each row says, in far less memory than the table takes."""
    columns = find_columns(table, options)
    # A note under the table has nothing beside it.
    filled = pl.sum_horizontal(pl.exclude(ROW).is_not_null())
    table = replace(table, rows=table.rows.filter(filled > 1))
    if table.rows.is_empty():
        raise InputError(_("%s has no rows under its header.") % table.file)
    table.refuse(stated(table, columns["time"]).is_null(), columns["time"], _("has no value."))
    order = _order_by_padding(table.rows[columns["time"]])
    rows = table.rows.select(
        time=times_of(table, [columns["time"]], options, order)[0],
        **{field: columns.get(field, pl.lit(None, pl.String)) for field in _TEXTS},
    ).with_columns(pl.col("name").replace("-", None))
    rows = rows.hstack(described(rows["description"]))
    rows = _with_acts_by_label(rows)
    if rows["description"].is_null().all() and rows["eventname"].is_null().all():
        cause = _("%s has no descriptions, which say what each row is. Download the log again.")
        raise InputError(cause % table.file)
    return rows.drop("description", "label")


def read_moodle_logs(rows: pl.DataFrame, options: ReadingOptions) -> ActivityFile:
    """`rows` are the file's `log_entries`."""
    actors = rows.select("userid", "name").drop_nulls("name").unique().sort("name")
    pairs = actors.cast(pl.String).rows()
    borrowed = borrowed_names(pairs, options.roster)
    people = {user: name for user, name in pairs if user and name not in borrowed}
    items = _items(rows)
    clicks = clicks_of(
        rows.with_columns(
            has_id=pl.col("userid").is_not_null(),
            userid=pl.col("userid").fill_null(pl.col("name").is_not_null() * _SOMEONE),
            realuserid=pl.col("name").is_in(borrowed),
            anonymous=False,
        ).select(*LOG_COLUMNS, "has_id", "name"),
        _own_links(items, options),
    )
    identified = clicks.events.with_columns(learner=pl.when("has_id").then("learner"))
    named = learners_by_name(identified, people, options)
    narrowed = _narrowed(rows, options) or _left_out(rows, named.rows["learner"], options)
    courses = rows["courseid"].filter(rows["eventname"].is_not_null()).drop_nulls().unique()
    return ActivityFile(
        kind="moodle_logs",
        rows=rows.height,
        events=named.rows.select("learner", "time", "item", "kind"),
        covers=None if narrowed or named.rows.is_empty() else _period(rows["time"]),
        dropped=clicks.dropped | named.dropped,
        gap=narrowed or named.gap,
        items=items,
        people=people,
        lms_course_ids=set(map(str, courses)),
    )


def _order_by_padding(times: pl.Series) -> str | None:
    """Moodle pads the month to two digits and never the day, so its 2/01/27 is in January."""
    shapes = {"dmy": r"^\d/\d\d/", "mdy": r"^\d\d/\d/"}
    if not times.str.contains(r"^(?:\d\d?/\d\d|\d\d/\d)/\d\d[,\u060c] \d\d:\d\d").all():
        return None
    orders = [order for order, shape in shapes.items() if times.str.contains(shape).any()]
    return orders[0] if len(orders) == 1 else None


def _with_acts_by_label(rows: pl.DataFrame) -> pl.DataFrame:
    """A row whose description has no ids is read by its event name and context instead."""
    bare = pl.col("userid").is_null() & pl.col("eventname").is_null()
    if not rows.select(bare.any()).item():
        return rows
    acts = rows.drop_nulls(["label", "eventname"])
    events = _EVENT_OF_LABEL | dict.fromkeys(acts["label"].unique(), UNDESCRIBED)
    by_label = pl.col("label").replace_strict(events, default=None, return_dtype=pl.String)
    alike = (
        acts.select("label", "context", like="eventname", like_item="contextinstanceid")
        .unique()
        .unique(["label", "context"], keep="none")
    )
    return (
        rows.join(alike, ["label", "context"], "left", maintain_order="left")
        .with_columns(
            eventname=pl.coalesce("eventname", pl.when(bare).then(pl.coalesce("like", by_label))),
            contextinstanceid=pl.coalesce("contextinstanceid", pl.when(bare).then("like_item")),
        )
        .drop("like", "like_item")
    )


def _items(rows: pl.DataFrame) -> pl.DataFrame:
    """A context reads "Page: The cell", or just "Other" once the activity is deleted."""
    in_module = pl.col("eventname").str.starts_with("\\mod_")
    return (
        rows.select("contextinstanceid", "context", "eventname")
        .filter(pl.when(in_module).then("contextinstanceid").is_first_distinct())
        .select(
            item="contextinstanceid",
            title=pl.col("context").str.extract(r"(?s)^[^:\uff1a]+[:\uff1a]\s*(.+)"),
            kind=pl.col("eventname").str.extract(r"^\\mod_(\w+)\\"),
        )
        .drop_nulls()
        .sort("item")
    )


def _own_links(items: pl.DataFrame, options: ReadingOptions) -> set[str]:
    titled = items.filter(pl.col("title").is_in(list(options.own_links)), kind="lti")
    return {*options.own_links, *titled["item"]}


def _narrowed(rows: pl.DataFrame, options: ReadingOptions) -> str | None:
    """A report filtered to one person or activity says nothing of how idle the others were."""
    if len(options.roster) < _SMALLEST_CLASS:
        return None
    if _all_alike(rows["name"]):
        return _("The last file held one person only. Download the log of all participants.")
    if _all_alike(rows["context"]):
        return _("The last file held one activity only. Download the log of all activities.")
    if not rows["eventname"].str.contains(f"_viewed$|^{UNDESCRIBED}$").any():
        return _("The last file held no views. Download the log of all actions.")
    return None


def _left_out(rows: pl.DataFrame, learners: pl.Series, options: ReadingOptions) -> str | None:
    """A report of one group shows only by the visitors whom it lacks. A few prove nothing, as
    Moodle notes some visits that it does not log."""
    period = _period(rows["time"])
    came = {one for one, at in options.last_visits.items() if period.start <= at <= period.end}
    lacking = len(came.difference(learners.unique(), map(str, rows["userid"].unique())))
    if lacking < max(_FEWEST_LACKING, len(came) / 5):
        return None
    text = _(
        "The last file lacks %d people who were in the course then. Download the log of all groups."
    )
    return text % lacking


def _all_alike(cells: pl.Series) -> bool:
    return cells.min() is not None and cells.min() == cells.max()


def _period(times: pl.Series) -> Period:
    return Period(*times.to_frame("time").select(a=pl.min("time"), z=pl.max("time")).row(0))
