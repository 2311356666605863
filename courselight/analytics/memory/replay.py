"""The state before each answer of a course's log, exactly as live answers would have left it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from courselight.analytics.memory.learning import CHANGES, Change, next_card
from courselight.analytics.memory.state import Card, Outcome, State

Ids = NDArray[np.int64]
Floats = NDArray[np.float64]


class Log(NamedTuple):
    """One course's answers, in the order in which they were given. Ids are below 2**31."""

    learner: Ids
    question: Ids
    topic: Ids
    day: Floats
    right: NDArray[np.bool_]
    wrong: NDArray[np.bool_]
    counts: NDArray[np.bool_]

    @property
    def outcome(self) -> Outcome:
        return Outcome(self.day, self.right, self.wrong, self.counts)

    def owners(self, part: str) -> Ids:
        """For each answer, a key that is shared by those that change the same `part` of `State`."""
        match part:
            case "card":
                return self.learner << 32 | self.question
            case "grasp":
                return self.learner << 32 | self.topic
            case "ability":
                return self.learner
        return self.question


def replay(log: Log) -> State:
    state = State(card=_cards(log))
    for part, changes in CHANGES.items():
        order, place = _grouped(log.owners(part))
        sums = [_running(change, order, place) for change in changes(state, log.outcome)]
        state = state._replace(**{part: getattr(state, part)._make(sums)})
    return state


def _cards(log: Log) -> Card:
    """Takes all first meetings at once, then all second ones, and so on."""
    order, place = _grouped(log.owners("card"))
    cards = np.tile(np.array(Card())[:, None], len(order))
    by_place = np.argsort(place, kind="stable")
    for wave in np.split(by_place, np.cumsum(np.bincount(place))[:-1])[1:]:
        earlier = order[wave - 1]
        outcome = Outcome(log.day[earlier], log.right[earlier], log.wrong[earlier])
        cards[:, order[wave]] = next_card(Card(*cards[:, earlier]), outcome)
    return Card(*cards)


def _grouped(owners: Ids) -> tuple[Ids, Ids]:
    """The rows by owner, and the place of each among its owner's, from 0."""
    order = np.argsort(owners, kind="stable")
    rows = np.arange(len(order))
    starts = np.where(np.diff(owners[order], prepend=-1) != 0, rows, 0)
    return order, rows - np.maximum.accumulate(starts)


def _running(change: Change, order: Ids, place: Ids) -> Floats:
    """The sum before each row, by a prefix scan that doubles its reach with every pass."""
    keep, total = (
        np.where(place > 0, np.roll(np.broadcast_to(values, order.shape)[order], 1), 0.0)
        for values in change
    )
    reach = 1
    while keep.any():
        total[reach:] += keep[reach:] * total[:-reach]
        keep[reach:] *= keep[:-reach]
        reach *= 2
    sums = np.empty_like(total)
    sums[order] = total
    return sums
