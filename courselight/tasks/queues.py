"""Quick and slow jobs have workers of their own, so that training delays no grade."""

from enum import StrEnum

from courselight.services.jobs.leases import Kinds
from courselight.tasks.registry import JOB_KINDS


class Queue(StrEnum):
    QUICK = "quick"
    SLOW = "slow"

    @property
    def on_broker(self) -> str:
        return f"courselight.{self}"

    @property
    def kinds(self) -> Kinds:
        """Needs the handlers loaded. A kind that nobody knows counts as quick."""
        slow = [name for name, kind in JOB_KINDS.items() if kind.slow]
        return Kinds(slow, all_but=self is Queue.QUICK)
