"""Clicks from Moodle's log table, whether a database account or the plugin reads it."""

from collections.abc import Collection, Iterator
from datetime import UTC, datetime, timedelta

import polars as pl

from courselight.adapters.interface import Adapter, Cursor, Page
from courselight.adapters.moodle.log_readers import COLUMNS, LINK_OPENED, LogReader
from courselight.adapters.moodle.log_rows import clicks_of
from courselight.i18n import _
from courselight.records.periods import Period
from courselight.records.schemas import TIME

ROWS_A_PAGE = 50_000
_OVERLAP_SECONDS = 3600  # Moodle writes a request's rows when it ends, dated when they happened
_LONGEST_SILENCE = timedelta(days=1)  # of a whole site that is really logging
_SCHEMA = {name: pl.String if name in ("origin", "eventname") else pl.Int64 for name in COLUMNS}


class LogTableAdapter(Adapter):
    def __init__(
        self, reader: LogReader, starts_at: datetime | None, own_titles: Collection[str] = ()
    ) -> None:
        """`own_titles` are those of the links that open Courselight."""
        self._reader, self._starts_at, self._own_titles = reader, starts_at, own_titles

    def events(self, cursor: Cursor | None, window: Period) -> Iterator[Page]:
        start = max(int(window.start.timestamp()), 0)
        at = cursor or {"time": start, "id": 0, "unbroken_from": start}
        own_links: set[str] | None = None
        while True:
            part = self._reader.read(at["time"], at["id"], ROWS_A_PAGE)
            if part.oldest is None or part.newest is None:
                yield Page(gap=_("Moodle's standard log is empty. Is that log store switched off?"))
                return
            if part.oldest > at["time"]:
                at = at | {"unbroken_from": part.oldest}
            log = pl.DataFrame(part.rows, _SCHEMA, orient="row", strict=False)
            time = (pl.col("timecreated") * 1_000_000).cast(TIME)
            rows = log.with_columns(time=time, anonymous=False).drop("timecreated")
            if own_links is None and (log["eventname"] == LINK_OPENED).any():
                titles = self._reader.link_titles(at["time"])
                own_links = {link for link, title in titles.items() if title in self._own_titles}
            clicks = clicks_of(rows, own_links or ())
            if log.height < ROWS_A_PAGE:
                break
            at = at | {"time": log["timecreated"][-1], "id": log["id"][-1]}
            yield Page(clicks.events, at, dropped=clicks.dropped)
        # A replica may lag and logging may stop, so only what the site's log reaches is known.
        until = min(int(window.end.timestamp()), part.newest)
        known = Period(*(datetime.fromtimestamp(end, UTC) for end in (at["unbroken_from"], until)))
        resume = max(until - _OVERLAP_SECONDS, at["unbroken_from"])
        yield Page(
            clicks.events,
            at | {"time": resume, "id": 0},
            covers=known,
            gap=self._gap(known, window),
            dropped=clicks.dropped,
        )

    def close(self) -> None:
        self._reader.close()

    def _gap(self, known: Period, window: Period) -> str | None:
        if window.end - known.end > _LONGEST_SILENCE:
            text = _("Moodle's log ends on %s. Logging is off, or this copy of it is out of date.")
            return text % known.end.date()
        if self._starts_at and known.start > max(self._starts_at, window.start):
            return _("Moodle's log has nothing from before %s.") % known.start.date()
        return None
