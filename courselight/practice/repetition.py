"""What one answer does to a student's memory of a question, and when it is asked again."""

from datetime import datetime, time, timedelta, tzinfo
from typing import NamedTuple

from courselight.analytics.memory import fsrs

DAY = timedelta(days=1)
REST = timedelta(minutes=20)  # asked sooner, a missed question tests only the last minute's reading
_LONGEST_GAP_DAYS = 365


class Card(NamedTuple):
    stability: float
    difficulty: float
    missed: bool  # at the last answer
    answered_at: datetime
    due_at: datetime


def is_right(score: float) -> bool:
    return score == 1


def after_answer(card: Card | None, score: float, now: datetime) -> Card:
    """The only way a card changes, whether an answer is given now or replayed from the log."""
    right = is_right(score)
    if card is None:
        state = fsrs.first_state(right)
    else:
        before = fsrs.State(card.stability, card.difficulty)
        state = fsrs.next_state(before, (now - card.answered_at) / DAY, right)
    stability = float(state.stability)
    gap = DAY * min(max(round(stability), 1), _LONGEST_GAP_DAYS) if right else REST
    return Card(stability, float(state.difficulty), not right, now, now + gap)


def end_of_day(now: datetime, zone: tzinfo) -> datetime:
    return datetime.combine(now.astimezone(zone), time.max, zone)
