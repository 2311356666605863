"""Counting requests. A scrape reaches any one web process, so all add to the same rows."""

from bisect import bisect_left
from collections import Counter
from threading import Lock

from courselight.services.site import Site
from courselight.store.tables.monitoring import RequestCount
from courselight.store.upsert import insert

LIMITS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)  # of the buckets, in seconds


class Tally:
    """The requests of this process that the database does not have yet."""

    def __init__(self, site: Site) -> None:
        self._site, self._lock = site, Lock()
        self._requests: Counter[tuple[str, int, int]] = Counter()
        self._microseconds: Counter[tuple[str, int, int]] = Counter()

    def add(self, endpoint: str, status: int, seconds: float) -> None:
        key = (endpoint, status, bisect_left(LIMITS, seconds))
        with self._lock:
            self._requests[key] += 1
            self._microseconds[key] += round(seconds * 1e6)

    def store(self) -> None:
        """If it fails they are kept, so the errors of an outage are counted after it."""
        with self._lock:
            requests, self._requests = self._requests, Counter()
            microseconds, self._microseconds = self._microseconds, Counter()
        columns = ("endpoint", "status", "bucket", "requests", "microseconds")
        rows = [  # in one order, or two processes could deadlock
            dict(zip(columns, (*key, requests[key], microseconds[key]), strict=True))
            for key in sorted(requests)
        ]
        try:
            if rows:
                self._add_to_totals(rows)
        except Exception:
            with self._lock:
                self._requests += requests
                self._microseconds += microseconds
            raise

    def _add_to_totals(self, rows: list[dict[str, object]]) -> None:
        with self._site.database.write() as session:
            new = insert(session, RequestCount).values(rows)
            session.execute(
                new.on_conflict_do_update(
                    index_elements=["endpoint", "status", "bucket"],
                    set_={
                        "requests": RequestCount.requests + new.excluded.requests,
                        "microseconds": RequestCount.microseconds + new.excluded.microseconds,
                    },
                )
            )
