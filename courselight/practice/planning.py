"""Choosing the questions of a session."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from courselight.analytics.memory import fsrs
from courselight.analytics.memory.learning import next_card
from courselight.analytics.memory.prediction import Weights, forecast
from courselight.analytics.memory.state import Outcome, State

Floats = NDArray[np.float64]

SESSION_LENGTH = 10
_LEAST_SHARE = 0.3  # for new questions and for repeats, so that neither can crowd the other out
_DAYS_AHEAD = 30  # what a question that is in no exam is practised for
_LATER_EXAMS = 0.5  # their weight beside the nearest


class Aim(StrEnum):
    DUE = "due"  # what is due and what is new, within the day's time
    EXTRA = "extra"  # the same, beyond that time
    MISSED = "missed"  # what was last answered wrongly, rested or not
    AHEAD = "ahead"  # what was last answered rightly, before it is due
    ELSEWHERE = "elsewhere"  # not planned here: from a self-test, an exercise or the competition


@dataclass(frozen=True)
class Candidates:
    """The questions on offer to one student. New ones are in the order in which to ask them."""

    ids: NDArray[np.int64]
    state: State
    exam_day: Floats  # of each one's next exam, or infinity


def worth(candidates: Candidates, weights: Weights, now: float) -> Floats:
    """What practice now adds to each question's recall on exam day.

    That is our chance of a miss on that day, times the share of forgetting that FSRS says one more
    right answer prevents. A log shows who knows what, not what practice causes, so the fitted
    weights are not asked for that share.
    """
    state, exam_day = candidates.state, candidates.exam_day
    day = np.where(np.isfinite(exam_day), np.maximum(exam_day, now), now + _DAYS_AHEAD)
    practised = next_card(state.card, Outcome(now, right=True, wrong=False))
    lost_after = 1 - fsrs.recall(practised.stability, day - now)
    kept = (state.card.meetings > 0) * fsrs.recall(state.card.stability, day - state.card.day)
    prevented = 1 - lost_after / np.maximum(1 - kept, 1e-9)
    urgency = np.where(exam_day > exam_day.min(initial=np.inf), _LATER_EXAMS, 1)
    return np.asarray(urgency * prevented * (1 - forecast(state, weights).at(day)))


def plan(candidates: Candidates, priority: Floats, length: int) -> list[int]:
    """Misses, longest rested first; then repeats, by `priority`; then new questions.

    Before an exam, new questions also get the places that their priority wins.
    """
    card, ranked = candidates.state.card, np.argsort(-priority, kind="stable")
    is_new, is_missed = np.equal(card.meetings, 0), np.equal(card.missed, 1)
    by_age = np.argsort(card.day, kind="stable")
    missed = by_age[is_missed[by_age]][:length]
    others = ranked[~is_missed[ranked]]
    repeats, new = others[~is_new[others]], np.flatnonzero(is_new)

    room = length - len(missed)
    least = round(_LEAST_SHARE * room)
    earned = np.sum((is_new & np.isfinite(candidates.exam_day))[others[:room]])
    for_new = min(max(int(earned), least), room - least)
    new = new[: max(for_new, room - len(repeats))]
    order = np.concatenate([missed, repeats[: room - len(new)], new])
    return [int(question) for question in candidates.ids[order]]
