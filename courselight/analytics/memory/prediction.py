"""The chance of a right answer: a logistic model on the state, and on the time since.

Each input that depends on time falls as time passes, and its weight is bounded from below. So
predicted recall falls with time whatever is fitted.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from courselight.analytics.memory import fsrs
from courselight.analytics.memory.learning import expected_share, level, skill
from courselight.analytics.memory.numbers import Numbers, at_least, logistic, logit
from courselight.analytics.memory.state import State

Weights = Mapping[str, float]

# A log's times include the time taken to answer, which is unknown when a question is chosen.
SHORTEST_GAP = 1 / 24
_NINE_TO_ONE = float(logit(0.9))
_SLOPE_PRIOR = 6

# What a course starts with, and what its fit is drawn towards.
DEFAULT_WEIGHTS: Weights = {
    "base": 0.0,
    "ease": 1.0,
    "level": 0.6,
    "form": 1.6,
    "slope": 0.9,
    "drift": 1.0,
    "skill_by_ease": 0.1,
    "topic_lead": 0.1,
    "topic_practice": 0.0,
    "seen": 0.9,
    "seen_ease": -0.3,
    "stability": 0.0,
    "difficulty": -0.1,
    "meetings": 0.0,
    "rights": 0.5,
    "wrongs": -0.2,
    "missed": -0.1,
    "retrievability": 0.6,
    "recency": 0.05,
    "freshness": 0.3,
    "topic_recency": 0.05,
}
LEAST_WEIGHTS: Weights = {"retrievability": 0.2, "recency": 0, "freshness": 0, "topic_recency": 0}


class Clocks(NamedTuple):
    """The few figures of a state that the passing of time acts on."""

    seen: Numbers
    stability: Numbers
    day: Numbers
    topic_seen: Numbers
    topic_day: Numbers


class Forecast(NamedTuple):
    """Recall at any time, as long as no further answer is given."""

    weights: Weights
    lasting: Numbers  # the log odds that time does not touch
    clocks: Clocks

    def at(self, day: Numbers) -> Numbers:
        return logistic(self.lasting + self.fading(day))

    def fading(self, day: Numbers) -> Numbers:
        return _weighted(_fading_inputs(self.clocks, day), self.weights)


def forecast(state: State, weights: Weights) -> Forecast:
    return Forecast(weights, _weighted(_lasting_inputs(state), weights), clocks_of(state))


def inputs(state: State, day: Numbers) -> dict[str, Numbers]:
    return _lasting_inputs(state) | _fading_inputs(clocks_of(state), day)


def clocks_of(state: State) -> Clocks:
    card, grasp = state.card, state.grasp
    return Clocks(card.meetings > 0, card.stability, card.day, grasp.practice > 0, grasp.day)


def _lasting_inputs(state: State) -> dict[str, Numbers]:
    card, traits = state.card, state.traits
    seen, ease = 1.0 * (card.meetings > 0), logit(expected_share(state))
    learner = skill(state.ability)
    return {
        "base": 1.0,
        "ease": ease,
        "level": level(state.ability),
        "form": state.ability.form,
        "slope": learner * (traits.slope / (traits.slope_information + _SLOPE_PRIOR)),
        "drift": 2 * traits.drift,
        "skill_by_ease": learner * ease,
        "topic_lead": state.grasp.lead,
        "topic_practice": np.log1p(state.grasp.practice) / 4,
        "seen": seen,
        "seen_ease": seen * ease,
        "stability": np.log(card.stability) / 2,
        "difficulty": (card.difficulty - 5) / 4,
        "meetings": np.log1p(card.meetings),
        "rights": np.log1p(card.rights),
        "wrongs": np.log1p(card.wrongs),
        "missed": card.missed,
    }


def _fading_inputs(clocks: Clocks, day: Numbers) -> dict[str, Numbers]:
    gap = at_least(day - clocks.day, SHORTEST_GAP)
    topic_gap = at_least(day - clocks.topic_day, SHORTEST_GAP)
    # Half a day is added because FSRS's odds grow without limit as the gap nears zero.
    retrievability = logit(fsrs.recall(clocks.stability, gap + 0.5)) - _NINE_TO_ONE
    return {
        "retrievability": clocks.seen * retrievability,
        "recency": clocks.seen * np.log(1 + gap) * -0.5,
        "freshness": clocks.seen / (1 + 24 * gap) * 2,
        "topic_recency": clocks.topic_seen * np.log(1 + topic_gap) * -0.5,
    }


def _weighted(values: dict[str, Numbers], weights: Weights) -> Numbers:
    total: Numbers = 0.0
    for name, value in values.items():
        total = total + weights[name] * value
    return total
