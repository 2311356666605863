"""Which job a worker takes next, so that no LMS and no kind of job crowds out another."""

from collections import Counter
from collections.abc import Collection
from itertools import count

from courselight.services.jobs import leases
from courselight.services.jobs.leases import Kinds, Lane
from courselight.services.site import Site
from courselight.store.tables.jobs import Job


class Turns:
    """Use it from one thread at a time."""

    def __init__(self, site: Site, kinds: Kinds, threads: int) -> None:
        self._site, self._kinds, self._threads = site, kinds, threads
        self._turn = count(1)
        self._last_turn: dict[Lane, int] = {}

    def claim(self, running: Collection[Job]) -> Job | None:
        while lane := self._next_lane(running):
            if attempt := leases.claim_in(self._site, lane):
                self._last_turn[lane] = next(self._turn)
                return attempt
        return None

    def _next_lane(self, running: Collection[Job]) -> Lane | None:
        free = self._threads - len(running)
        by_platform = Counter(job.platform_id for job in running)
        by_lane = Counter(map(Lane.of, running))
        # A platform that hangs holds half of the threads, a second one half of the rest, and so on.
        allowed = [
            lane
            for lane in leases.ready_lanes(self._site, self._kinds)
            if by_platform[lane.platform_id] < free
        ]
        return min(
            allowed, key=lambda lane: (by_lane[lane], self._last_turn.get(lane, 0)), default=None
        )
