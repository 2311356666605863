"""Choosing the questions of a session."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

import numpy as np

from courselight.analytics.memory import fsrs
from courselight.practice.repetition import DAY, Card

SESSION_LENGTH = 10


class Aim(StrEnum):
    DUE = "due"  # what should be repeated today, then new questions
    MISSED = "missed"  # what was last answered wrongly, rested or not
    AHEAD = "ahead"  # what was last answered rightly, before it is due


@dataclass(frozen=True)
class Candidates:
    """Questions by id, as they stand for one student at one moment."""

    due: Mapping[int, Card]
    waiting: Mapping[int, Card]
    unseen: Sequence[int]  # in the order of the bank


def plan(aim: Aim, candidates: Candidates, now: datetime) -> list[int]:
    due, waiting = candidates.due, candidates.waiting
    match aim:
        case Aim.DUE:
            order = [*_missed(due), *_most_forgotten(due, now), *candidates.unseen]
        case Aim.MISSED:
            order = _missed({**due, **waiting})
        case Aim.AHEAD:
            order = _most_forgotten({**due, **waiting}, now)
    return order[:SESSION_LENGTH]


def _missed(cards: Mapping[int, Card]) -> list[int]:
    """Those that have rested longest come first."""
    missed = [question for question, card in cards.items() if card.missed]
    return sorted(missed, key=lambda question: (cards[question].answered_at, question))


def _most_forgotten(cards: Mapping[int, Card], now: datetime) -> list[int]:
    known = sorted(question for question, card in cards.items() if not card.missed)
    stability = np.array([cards[question].stability for question in known])
    days = np.array([(now - cards[question].answered_at) / DAY for question in known])
    return [known[index] for index in np.argsort(fsrs.recall(stability, days), kind="stable")]
