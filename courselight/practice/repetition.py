"""When a question is next due, after an answer."""

from datetime import datetime, time, timedelta, tzinfo

import numpy as np

from courselight.analytics.memory.numbers import Numbers, at_least, at_most, either
from courselight.analytics.memory.prediction import Weights, forecast
from courselight.analytics.memory.state import State

DAY = timedelta(days=1)
TARGET_RECALL = 0.85
_LONGEST_GAP_DAYS = 365
_STEP = 2**0.5


def is_right(score: float) -> bool:
    return score == 1


def days_until_due(state: State, weights: Weights, rest_minutes: int) -> Numbers:
    """After a right answer: until recall falls to the target, within half to twice FSRS's gap.

    Unbounded, a question that the class finds hard would be due every day for ever.
    """
    card, recall = state.card, forecast(state, weights)
    gap = shortest = card.stability / 2
    for steps in range(1, 5):
        longer = shortest * _STEP**steps
        gap = either(recall.at(card.day + longer) >= TARGET_RECALL, longer, gap)
    whole_days = at_most(at_least(np.rint(gap), 1), _LONGEST_GAP_DAYS)
    return either(card.missed > 0, rest_minutes / (24 * 60), whole_days)


def start_of_day(now: datetime, zone: tzinfo) -> datetime:
    return datetime.combine(now.astimezone(zone), time.min, zone)


def end_of_day(now: datetime, zone: tzinfo) -> datetime:
    return datetime.combine(now.astimezone(zone), time.max, zone)
