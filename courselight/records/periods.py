"""Stretches of time for which data is complete."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

BEGINNING = datetime(1900, 1, 1, tzinfo=UTC)  # before anything happened in any course


@dataclass(frozen=True, order=True)
class Period:
    start: datetime
    end: datetime


def joined(periods: Iterable[Period], bridging: timedelta = timedelta()) -> list[Period]:
    """The same time in as few periods as possible, earliest first. Gaps up to `bridging` close."""
    runs: list[Period] = []
    for period in sorted(periods):
        if runs and period.start <= runs[-1].end + bridging:
            runs[-1] = Period(runs[-1].start, max(runs[-1].end, period.end))
        elif period.start <= period.end:
            runs.append(period)
    return runs
