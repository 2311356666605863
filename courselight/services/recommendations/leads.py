"""Joining a stored ranking with what a student has done and said since. No I/O."""

from collections.abc import Iterable
from dataclasses import dataclass

from courselight.analytics.courses.reasons import Reason

_DISCOURAGED = 0.4  # what is left of a course's weight when a related one was dismissed


@dataclass(frozen=True)
class Lead:
    series: str
    reason: Reason
    source: str | None = None  # the title that the reason rests on


class Leads:
    """Several rankings, fused by reciprocal rank. A course keeps its strongest reason."""

    def __init__(self) -> None:
        self._totals: dict[str, float] = {}
        self._strongest: dict[str, tuple[float, Lead]] = {}

    def add(self, ranking: Iterable[Lead], weight: float) -> None:
        for rank, lead in enumerate(ranking):
            share = weight / (rank + 3)
            self._totals[lead.series] = self._totals.get(lead.series, 0) + share
            if share > self._strongest.get(lead.series, (0,))[0]:
                self._strongest[lead.series] = (share, lead)

    def discourage(self, series: Iterable[str]) -> None:
        for one in self._totals.keys() & series:
            self._totals[one] *= _DISCOURAGED

    def best_first(self) -> list[Lead]:
        order = sorted(self._totals, key=lambda series: -self._totals[series])
        return [self._strongest[series][1] for series in order]
