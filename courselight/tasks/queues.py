"""Each sort of work has processes of its own, so that none waits behind another sort."""

from enum import StrEnum


class Queue(StrEnum):
    QUICK = "quick"  # grades, rosters, messages and bookkeeping
    SYNC = "sync"  # reading courses from an LMS
    ANALYSIS = "analysis"  # seconds of computing: applying a model, reading an upload
    SLOW = "slow"  # training and bulk imports

    @property
    def on_broker(self) -> str:
        return f"courselight.{self}"

    @property
    def waits_on_network(self) -> bool:
        return self in (Queue.QUICK, Queue.SYNC)

    @property
    def threads(self) -> int:
        """How many jobs one process runs at a time."""
        return 8 if self.waits_on_network else 1
