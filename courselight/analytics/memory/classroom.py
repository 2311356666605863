"""Recall for every learner and question of a class at once."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from courselight.analytics.memory.prediction import Forecast, Weights, forecast
from courselight.analytics.memory.state import Card, State

Places = NDArray[np.intp]


@dataclass(frozen=True)
class ClassForecast:
    """Most pairs of learner and question have no card, and skip what is computed for cards."""

    cells: tuple[Places, Places]  # the learner and the question of each card
    cards: Forecast
    first_sight: Forecast  # of every pair, as if it had no card

    @cached_property
    def seen(self) -> NDArray[np.bool_]:
        seen = np.zeros(np.shape(self.first_sight.lasting), bool)
        seen[self.cells] = True
        return seen

    def at(self, day: float) -> NDArray[np.float64]:
        recall = np.asarray(self.first_sight.at(day))
        recall[self.cells] = self.cards.at(day)
        return recall


def forecast_class(
    state: State, cells: tuple[Places, Places], topics: Places, weights: Weights
) -> ClassForecast:
    """`topics` gives each question's place among the topics.

    In `state`, the card has an entry for each of `cells`, ease and traits for each question,
    ability for each learner, and grasp for each learner and topic.
    """
    learners, questions = cells
    of_cards = State(
        state.card,
        _taken(state.ease, questions),
        _taken(state.ability, learners),
        _taken(state.grasp, (learners, topics[questions])),
        _taken(state.traits, questions),
    )
    of_all = state._replace(
        card=Card(),
        ability=_taken(state.ability, np.s_[:, None]),
        grasp=_taken(state.grasp, np.s_[:, topics]),
    )
    return ClassForecast(cells, forecast(of_cards, weights), forecast(of_all, weights))


def _taken(part: Any, index: Any) -> Any:
    return part._make(values[index] for values in part)
