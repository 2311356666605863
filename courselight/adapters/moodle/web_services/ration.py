"""Calls about one student, each of which writes a row to the site's log."""

from collections.abc import Iterator, Mapping
from datetime import datetime

CALLS_A_SYNC = 300
# Moodle dates last access to the minute, and a long reply is not one moment's truth.
SETTLING_SECONDS = 300


class Ration:
    def __init__(self, now: datetime) -> None:
        self.settled = int(now.timestamp()) - SETTLING_SECONDS
        self._left = CALLS_A_SYNC

    def take(self) -> bool:
        self._left -= 1
        return self._left >= 0


class WaitingLine:
    """Students in the order in which they last changed, and a mark behind those dealt with."""

    def __init__(self, changed_at: Mapping[int, int], mark: list[int] | None, ration: Ration):
        self.mark = mark or [0, 0]
        places = ([seconds, student] for student, seconds in changed_at.items())
        self._places = sorted(place for place in places if place > self.mark)
        self._ration = ration

    @property
    def waiting(self) -> list[int]:
        return [student for _seconds, student in self._places]

    def served(self) -> Iterator[int]:
        """As many as the ration allows. Whoever changed only just now keeps their place."""
        for place in self._places:
            if not self._ration.take():
                return
            if place[0] <= self._ration.settled:
                self.mark = place
            yield place[1]
