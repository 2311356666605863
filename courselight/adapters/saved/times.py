"""Columns of times in any usual spelling. What could mean two days is refused, never guessed."""

from collections.abc import Sequence
from datetime import date

import polars as pl

from courselight.adapters.saved.dates import ORDERS, Span, readings
from courselight.adapters.saved.table import SavedTable
from courselight.adapters.saved.values import stated
from courselight.errors import InputError
from courselight.i18n import _
from courselight.records.schemas import TIME

_LOCAL = pl.Datetime("us")
_PARTS = (
    r"^(?<date>.*?)(?:[\s,\u060c]*(?:\s|t)(?<hour>\d{1,2})[:.h](?<minute>[0-5]\d)"
    r"(?:[:.](?<second>[0-5]\d(?:[.,]\d+)?))?\s*(?:(?<half>[ap])\.?\s?m\.?)?\s*"
    r"(?<utc>z|utc|gmt)?\s*(?:(?<sign>[+-])(?<hours>[01]?\d):?(?<minutes>[0-5]\d)?)?)?$"
)
_SPREADSHEET_DAYS = (20_000, 80_000)  # 1954 to 2119
_UNIX_SECONDS = (10**8, 10**10)  # 1973 to 2286
_LEAP_YEAR = (date(2000, 1, 1), date(2000, 12, 31))
_YEARS = (1900, 9999)


class UnsettledDatesError(InputError):
    """The date at `place` names another of `days` under each order that fits the whole file."""

    def __init__(self, place: str, days: dict[str, date]) -> None:
        cause = _("does not show which is the day, the month and the year.")
        super().__init__(f"{place} {cause} {_('Write dates as 2026-03-31.')}")
        self.place, self.days = place, days


def read_times(
    table: SavedTable,
    columns: Sequence[str],
    zones: str | pl.Series,
    span: Span | None = None,
    order: str | None = None,
) -> list[pl.Series]:
    """Each column in UTC. A time without an offset is in `zones`: one name, or one for each row.

    All columns share one order of day, month and year. Where several fit and no `order` is given,
    the one that keeps the dates within `span` is taken; `span` also supplies a missing year.
    """
    texts, clocks = {}, {}
    for column in columns:
        if not table.rows[column].dtype.is_temporal():
            texts[column], clocks[column] = _at_midnight(stated(table, column))
    spelled = _read_spellings(table, texts, span, order) if texts else {}
    times = []
    for column in columns:
        values = table.rows[column]
        if column in spelled:
            local = spelled[column]["local"] + clocks[column]
            utc = spelled[column]["utc"].fill_null(_in_utc(local, zones))
        elif isinstance(values.dtype, pl.Datetime) and values.dtype.time_zone:
            utc = values.dt.convert_time_zone("UTC").cast(TIME)
        else:
            table.refuse(pl.lit(values.dtype in (pl.Time, pl.Duration)), column, _("has no date."))
            utc = _in_utc(values.cast(_LOCAL), zones)
        times.append(utc.alias(column))
    return times


def _at_midnight(texts: pl.Series) -> tuple[pl.Series, pl.Series]:
    """Takes plain clock times out, which leaves a log with one text to decipher for each day."""
    text = pl.col("text")
    plain = text.str.contains(r"[\st](?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]$")
    hour, minute, second = (
        text.str.slice(at, 2).cast(pl.Int64, strict=False) for at in (-8, -5, -2)
    )
    parts = (
        texts.to_frame("text")
        .lazy()
        .select(
            pl.when(plain).then(text.str.head(-8) + "0:00").otherwise(text),
            clock=_duration(pl.when(plain).then(hour * 3600 + minute * 60 + second).otherwise(0)),
        )
        .collect()
    )
    return parts["text"], parts["clock"]


def _read_spellings(
    table: SavedTable, texts: dict[str, pl.Series], span: Span | None, order: str | None
) -> dict[str, pl.DataFrame]:
    """For each column, every row's `utc` time if it has an offset, and its `local` time if not."""

    def refuse(faulty: pl.DataFrame, cause: str) -> None:
        for column, values in texts.items() if faulty.height else ():
            table.refuse(values.is_in(faulty["text"].implode()), column, cause)

    distinct = _split(pl.concat(texts.values()).drop_nulls().unique())
    written = distinct.filter(pl.col("numeric").is_null())
    days = {text: readings(text, span) for text in written["date"].drop_nulls().unique()}
    unread = [text for text, found in days.items() if not found]
    refuse(
        written.filter(
            pl.col("date").is_in([text for text in unread if readings(text, _LEAP_YEAR)])
        ),
        _("has no year, and the course's dates do not give one. Write dates as 2026-03-31."),
    )
    refuse(
        written.filter(pl.col("date").is_in(unread) | pl.col("clock").is_null()),
        _("is not a date or time that can be read. Write it as 2026-03-31 14:05."),
    )
    best, *rivals = [order] if order else _fitting_orders(days, span)
    refuse(
        written.filter(pl.col("date").is_in([text for text in days if best not in days[text]])),
        _("has day and month in another order than other rows. Write dates as 2026-03-31."),
    )
    ways = {text: len({day.get(one) for one in (best, *rivals)}) for text, day in days.items()}
    most_ways = max(ways.values(), default=1)
    unsure = [text for text, count in ways.items() if count == most_ways > 1]
    doubtful = written.filter(pl.col("date").is_in(unsure))
    for column, values in texts.items() if unsure else ():
        found = values.is_in(doubtful["text"].implode())
        if place := table.place(found, column):
            day_of = days[doubtful.filter(text=values.filter(found)[0])["date"][0]]
            orders = {day_of[one]: one for one in (best, *rivals) if one in day_of}
            raise UnsettledDatesError(place, {one: day for day, one in orders.items()})
    chosen = {text: found[best] for text, found in days.items()}
    day = pl.col("date").replace_strict(chosen, default=None, return_dtype=pl.Date)
    time = pl.coalesce("numeric", day.cast(_LOCAL) + pl.col("clock"))
    refuse(distinct.filter(~time.dt.year().is_between(*_YEARS)), _("is not a likely date."))
    meanings = distinct.select(
        "text",
        local=pl.when(pl.col("offset").is_null()).then(time),
        utc=(time - pl.col("offset")).dt.replace_time_zone("UTC"),
    )
    return {
        column: values.to_frame("text").join(meanings, "text", "left", maintain_order="left")
        for column, values in texts.items()
    }


def _split(texts: pl.Series) -> pl.DataFrame:
    """Each text's `date` as written, its `clock` and `offset`, or the time it counts to."""

    def number(part: str) -> pl.Expr:
        return pl.col(part).str.replace(",", ".").cast(pl.Float64, strict=False)

    hour = number("hour").fill_null(0)
    twelve_hours = pl.col("half").is_not_null()
    seconds = (
        pl.when(twelve_hours).then(hour % 12 + 12 * (pl.col("half") == "p")).otherwise(hour) * 3600
        + number("minute").fill_null(0) * 60
        + number("second").fill_null(0)
    )
    east = (number("hours") * 60 + number("minutes").fill_null(0)) * 60
    count = number("text")
    unix = pl.coalesce(
        pl.when((count / unit).is_between(*_UNIX_SECONDS)).then(count / unit) for unit in (1, 1000)
    )
    serial = pl.when(count.is_between(*_SPREADSHEET_DAYS)).then((count * 86400).round())
    return (
        texts.to_frame("text")
        .lazy()
        .with_columns(parts=pl.col("text").str.extract_groups(_PARTS))
        .unnest("parts")
        .select(
            "text",
            "date",
            clock=_duration(
                pl.when(pl.col("date").is_not_null() & (hour <= 24 - 12 * twelve_hours)).then(
                    seconds
                )
            ),
            offset=_duration(
                pl.coalesce(
                    pl.when(pl.col("sign") == "-").then(-east).otherwise(east),
                    pl.when(pl.col("utc").is_not_null() | unix.is_not_null()).then(0),
                )
            ),
            numeric=pl.coalesce(
                pl.datetime(1970, 1, 1) + _duration(unix),
                pl.datetime(1899, 12, 30) + _duration(serial),
            ),
        )
        .collect()
    )


def _duration(seconds: pl.Expr) -> pl.Expr:
    return (seconds * 1_000_000).round().cast(pl.Int64).cast(pl.Duration("us"))


def _fitting_orders(days: dict[str, dict[str, date]], span: Span | None) -> list[str]:
    """The orders that read the most dates, less those that `span` rules out."""
    read = {order: [found[order] for found in days.values() if order in found] for order in ORDERS}
    most = max(map(len, read.values()))
    orders = [order for order in ORDERS if len(read[order]) == most]
    inside = {o: sum(span[0] <= day <= span[1] for day in read[o]) if span else 0 for o in orders}
    if (best := max(inside.values())) == most:
        return [order for order in orders if inside[order] == most]
    # A log also has the days on which the course was set up and on which it was downloaded.
    return [order for order in orders if 2 * best < most or 2 * inside[order] >= best]


def _in_utc(local: pl.Series, zones: str | pl.Series) -> pl.Series:
    def from_zone(zone: str) -> pl.Expr:
        def placed(time: pl.Expr) -> pl.Expr:
            return time.dt.replace_time_zone(zone, ambiguous="earliest", non_existent="null")

        # A time that the change to summer time skips is read as by a clock not yet put forward.
        time, hour = pl.col("local"), pl.duration(hours=1)
        return pl.coalesce(placed(time), placed(time + hour)).dt.convert_time_zone("UTC")

    rows = local.to_frame("local")
    if isinstance(zones, str):
        return rows.select(from_zone(zones)).to_series()
    by_zone = (pl.when(zones == zone).then(from_zone(zone)) for zone in zones.unique())
    return rows.with_columns(utc=pl.coalesce(*by_zone, pl.lit(None, TIME)))["utc"]
