"""Recall for every learner and question of a class at once."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from courselight.analytics.memory.numbers import logistic
from courselight.analytics.memory.prediction import Forecast, Weights, clocks_of, forecast
from courselight.analytics.memory.state import Card, State

Places = NDArray[np.intp]

_CELLS_AT_ONCE = 200_000


@dataclass(frozen=True)
class ClassForecast:
    """In single precision, which is several times as fast, and so with days from `origin`."""

    origin: float
    cells: Places  # of each card, in the flattened matrix
    topics: Places
    cards: Forecast
    first_sight: Forecast  # of every pair, as if it had no card; its clocks are by topic

    @cached_property
    def seen(self) -> NDArray[np.bool_]:
        seen = np.zeros(np.shape(self.first_sight.lasting), bool)
        seen.ravel()[self.cells] = True
        return seen

    def of_cards(self, day: float) -> NDArray[np.float32]:
        return np.asarray(self.cards.at(day - self.origin))

    def at(self, day: float) -> NDArray[np.float64]:
        by_topic = np.asarray(self.first_sight.fading(day - self.origin), np.float32)
        lasting = np.asarray(self.first_sight.lasting)
        recall = np.empty(lasting.shape)
        for some in _blocks(recall):
            recall[some] = logistic(by_topic[some].take(self.topics, axis=1) + lasting[some])
        recall.ravel()[self.cells] = self.of_cards(day)
        return recall


def forecast_class(
    state: State, cells: tuple[Places, Places], topics: Places, weights: Weights
) -> ClassForecast:
    """`cells` gives each card's learner and question, and `topics` each question's topic.

    In `state`, ease and traits have an entry for each question, ability for each learner, and
    grasp for each learner and topic.
    """
    learners, questions = cells
    origin = float(np.max(state.card.day, initial=0))
    card = state.card._replace(day=state.card.day - origin)
    grasp = state.grasp._replace(day=state.grasp.day - origin)
    state = State._make(map(_single, state._replace(card=card, grasp=grasp)))
    with_cards = State(
        state.card,
        _taken(state.ease, questions),
        _taken(state.ability, learners),
        _taken(state.grasp, (learners, topics[questions])),
        _taken(state.traits, questions),
    )
    lasting = np.empty((np.size(state.ability.form), len(topics)), np.float32)
    for some in _blocks(lasting):
        without = state._replace(
            card=Card(),
            ability=_taken(state.ability, np.s_[some, None]),
            grasp=_taken(state.grasp, np.s_[some, topics]),
        )
        lasting[some] = forecast(without, weights).lasting
    first_sight = Forecast(weights, lasting, clocks_of(State(grasp=state.grasp)))
    cards = forecast(with_cards, weights)
    cards = cards._replace(lasting=np.asarray(cards.lasting, np.float32))
    return ClassForecast(origin, learners * len(topics) + questions, topics, cards, first_sight)


def _blocks(matrix: NDArray[Any]) -> list[slice]:
    """Of learners. A formula makes a dozen temporary arrays as large as what it is given."""
    learners, questions = matrix.shape
    at_once = _CELLS_AT_ONCE // (questions + 1) + 1
    return [slice(first, first + at_once) for first in range(0, learners, at_once)]


def _single(part: Any) -> Any:
    return part._make(values.astype(np.float32) for values in part)


def _taken(part: Any, index: Any) -> Any:
    return part._make(values[index] for values in part)
