"""When, how often and for how long an exam may be taken, and when its results come out."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import Enum, StrEnum, auto
from typing import Self

GRACE = timedelta(seconds=10)  # for an answer that was on its way when time ran out


class Release(StrEnum):
    AT_ONCE = "at_once"
    AFTER_CLOSE = "after_close"
    BY_HAND = "by_hand"
    NEVER = "never"

    def allows(self, *, closed_for_all: bool, released_by_hand: bool) -> bool:
        if self is Release.NEVER:
            return False
        by_time = self is Release.AFTER_CLOSE and closed_for_all
        return self is Release.AT_ONCE or by_time or released_by_hand


class Barrier(Enum):
    NOT_YET_OPEN = auto()
    CLOSED = auto()
    NO_ATTEMPT_LEFT = auto()


@dataclass(frozen=True)
class Terms:
    """None stands for no limit."""

    opens_at: datetime | None = None
    closes_at: datetime | None = None
    minutes: int | None = None
    attempts: int | None = None

    def extended(self, minutes: int, attempts: int, closes_at: datetime | None) -> Self:
        """Extra minutes move the close too, or a window as short as the exam would cancel them."""
        close = self.closes_at and max(self.closes_at, closes_at or self.closes_at)
        return replace(
            self,
            closes_at=close and close + timedelta(minutes=minutes),
            minutes=self.minutes and self.minutes + minutes,
            attempts=self.attempts and self.attempts + attempts,
        )

    def barrier(self, now: datetime, attempts_used: int) -> Barrier | None:
        if self.closes_at and now >= self.closes_at:
            return Barrier.CLOSED
        if self.attempts is not None and attempts_used >= self.attempts:
            return Barrier.NO_ATTEMPT_LEFT
        return Barrier.NOT_YET_OPEN if self.opens_at and now < self.opens_at else None

    def deadline(self, started_at: datetime) -> datetime | None:
        limit = started_at + timedelta(minutes=self.minutes) if self.minutes else None
        return min((end for end in (limit, self.closes_at) if end), default=None)


def is_over(deadline: datetime | None, now: datetime) -> bool:
    return deadline is not None and now > deadline + GRACE
