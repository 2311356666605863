"""What each learner knew on any day, by the memory model and from the answers given until then.

Knowledge of some questions is their mean predicted recall, with 0 for each that was never met: a
guess at what someone would make of a new question is no evidence of what they know.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from courselight.analytics.memory.learning import after_answer
from courselight.analytics.memory.prediction import Weights, forecast
from courselight.analytics.memory.replay import Floats, Ids, Log, replay
from courselight.analytics.memory.state import State


class Met(NamedTuple):
    """An entry for each pair of a learner and a question that they have answered."""

    learner: Ids
    question: Ids
    topic: Ids
    recall: Floats
    learnt: NDArray[np.bool_]  # right at the last answer
    counts: NDArray[np.bool_]

    def only(self, wanted: NDArray[np.bool_]) -> "Met":
        return Met._make(column[wanted] for column in self)


class Past:
    def __init__(self, log: Log, weights: Weights) -> None:
        self._log, self._weights = log, weights
        self._after = after_answer(replay(log), log.outcome)
        self._owners = {
            part: np.unique(log.owners(part), return_inverse=True)[1] for part in State._fields
        }

    def on(self, day: float) -> Met:
        log, given = self._log, np.flatnonzero(self._log.day <= day)
        latest = {part: _last_row_of_each(owners, given) for part, owners in self._owners.items()}
        rows = latest["card"][latest["card"] >= 0]
        parts: dict[str, Any] = {}
        for name, part in self._after._asdict().items():
            at = latest[name][self._owners[name][rows]]
            parts[name] = part._make(figure[at] for figure in part)
        recall = np.asarray(forecast(State(**parts), self._weights).at(day))
        ids = log.learner[rows], log.question[rows], log.topic[rows]
        return Met(*ids, recall, log.right[rows], log.counts[rows])


def recalled(met: Met, learners: Ids, topics: Ids) -> Floats:
    """How many questions each learner would recall in each topic. Both ids are ascending."""
    sums = np.zeros((len(learners), len(topics)))
    np.add.at(
        sums, (learners.searchsorted(met.learner), topics.searchsorted(met.topic)), met.recall
    )
    return sums


def _last_row_of_each(owners: Ids, rows: Ids) -> Ids:
    last = np.full(owners.max(initial=-1) + 1, -1)
    np.maximum.at(last, owners[rows], rows)
    return last
