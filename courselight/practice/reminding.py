"""When a student who asked for reminders may be written to."""

from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum

INTERVALS = (1, 3, 7, 14)  # days
HOURS = (8, 12, 15, 18)
_HOURS_OF_GRACE = 2  # after a longer outage, the message waits for the next day


class Wording(StrEnum):
    """KnowledgeCheckR's two ways to persuade."""

    SOCIAL = "social"
    TIME = "time"


@dataclass(frozen=True)
class Choice:
    reminders: bool = False
    news: bool = False
    every_days: int = 3
    hour: int = 18
    wording: Wording = Wording.SOCIAL

    @property
    def on(self) -> bool:
        return self.reminders or self.news

    def is_time(self, local: datetime, written_on: date | None) -> bool:
        rested = written_on is None or (local.date() - written_on).days >= self.every_days
        return self.on and rested and self.hour <= local.hour < self.hour + _HOURS_OF_GRACE
