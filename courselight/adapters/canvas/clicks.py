"""A click on its way into a page of events."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

import polars as pl

from courselight.adapters.interface import COLUMNS
from courselight.records.streams import Stream


class Click(NamedTuple):
    learner: str
    time: datetime
    item: str | None = None
    kind: str | None = None
    times: int = 1
    id: str | None = None


def click_rows(clicks: Iterable[Click]) -> pl.DataFrame:
    return pl.DataFrame(list(clicks), COLUMNS[Stream.EVENTS], orient="row")
