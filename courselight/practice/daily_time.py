"""How many questions fit into what is left of a student's time for the day."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

DEFAULT_MINUTES = 15
MINUTES_ON_OFFER = (5, 10, 15, 20, 30, 45, 60, 90)
_USUAL_SECONDS = 30  # for a question and its explanation
_USUAL_WEIGHT = 10  # in answers
_QUICKEST, _SLOWEST = 5, 180  # seconds; any longer was a break


@dataclass(frozen=True)
class Today:
    minutes: int  # that the student wants to spend on a day
    answered: int
    seconds_spent: float
    pace: float  # seconds a question

    @property
    def questions_left(self) -> int:
        return max(round((60 * self.minutes - self.seconds_spent) / self.pace), 0)

    def minutes_for(self, questions: int) -> int:
        return max(round(questions * self.pace / 60), 1)


def measure_day(minutes: int, seconds: NDArray[np.float64], is_today: NDArray[np.bool_]) -> Today:
    """`seconds` is the time that each of the student's latest answers took."""
    taken = np.clip(seconds, _QUICKEST, _SLOWEST)
    pace = (taken.sum() + _USUAL_WEIGHT * _USUAL_SECONDS) / (len(taken) + _USUAL_WEIGHT)
    return Today(minutes, int(is_today.sum()), float(taken[is_today].sum()), float(pace))
