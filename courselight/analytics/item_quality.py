"""Questions whose answers suggest that the question, not the class, is at fault."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from math import atanh, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

FEWEST_ANSWERS = 20  # students who answered the question
_FEWEST_OTHERS = 5  # other questions that a student's strength is judged from
_CLEAR = 2.0  # standard errors
_RIVAL_SHARE = 0.2
_HARDLY_ANYONE = 0.05


class FirstAnswer(NamedTuple):
    """Later ones follow the feedback, and so agree even with a wrong key."""

    person: int
    question: int
    score: float
    wrong_choice: Hashable | None  # what they chose or typed instead, if anything


class Sign(StrEnum):
    STRONG_DO_WORSE = "strong_do_worse"
    MOST_PICK_ONE = "most_pick_one"
    STRONG_PICK_ONE = "strong_pick_one"
    HARDLY_ANYONE = "hardly_anyone"


@dataclass(frozen=True)
class Suspect:
    question: int
    signs: tuple[Sign, ...]
    answers: int
    right: int
    rival: Hashable | None  # the wrong choice that a sign speaks of
    rival_count: int


def suspects(answers: Sequence[FirstAnswer]) -> tuple[list[Suspect], list[int]]:
    """Those with most signs first, and all the questions that had enough answers to tell."""
    if not answers:
        return [], []
    scores = np.array([answer.score for answer in answers])
    strength = _strength(answers, scores)
    rows_of: dict[int, list[int]] = defaultdict(list)
    for row, answer in enumerate(answers):
        rows_of[answer.question].append(row)
    judged = {question: rows for question, rows in rows_of.items() if len(rows) >= FEWEST_ANSWERS}
    found = [
        _judge(question, scores[rows], strength[rows], [answers[row].wrong_choice for row in rows])
        for question, rows in judged.items()
    ]
    found.sort(key=lambda one: (-len(one.signs), -one.answers, one.question))
    return [one for one in found if one.signs], list(judged)


def _judge(
    question: int,
    scores: NDArray[np.float64],
    strength: NDArray[np.float64],
    wrong_choices: list[Hashable | None],
) -> Suspect:
    total, right = len(scores), int((scores == 1).sum())
    wrong = Counter(choice for choice in wrong_choices if choice is not None)
    rival, picked = wrong.most_common(1)[0] if wrong else (None, 0)
    discrimination = _association(scores, strength)
    # Where the strong get it right, a popular wrong option is a misconception, well caught.
    most_pick_one = (
        picked > total / 2
        and picked - right > _CLEAR * sqrt(picked + right)
        and discrimination < _CLEAR / 2
    )
    chose_rival = np.array([choice == rival for choice in wrong_choices])
    strong_pick_one = picked >= _RIVAL_SHARE * total and _acts_like_a_key(
        chose_rival, scores == 1, strength
    )
    shown = {
        Sign.STRONG_DO_WORSE: discrimination < -_CLEAR,
        Sign.MOST_PICK_ONE: most_pick_one,
        Sign.STRONG_PICK_ONE: strong_pick_one and not most_pick_one,
        Sign.HARDLY_ANYONE: scores.mean() < _HARDLY_ANYONE,
    }
    if not (most_pick_one or strong_pick_one):
        rival, picked = None, 0
    signs = tuple(sign for sign, holds in shown.items() if holds)
    return Suspect(question, signs, total, right, rival, picked)


def _acts_like_a_key(
    chose: NDArray[np.bool_], right: NDArray[np.bool_], strength: NDArray[np.float64]
) -> bool:
    """Its choosers are stronger than the others who are wrong, and hardly weaker than the right."""
    either = chose | right
    return (
        _association(chose[~right], strength[~right]) > _CLEAR
        and _association(right[either], strength[either]) < _CLEAR / 2
    )


def _strength(answers: Sequence[FirstAnswer], scores: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each answer, how far its student beat the class on their other questions, or NaN."""
    questions = _numbered(answer.question for answer in answers)
    people = _numbered(answer.person for answer in answers)
    lead = scores - (np.bincount(questions, scores) / np.bincount(questions))[questions]
    others = np.bincount(people)[people] - 1
    elsewhere = (np.bincount(people, lead)[people] - lead) / np.maximum(others, 1)
    return np.where(others >= _FEWEST_OTHERS, elsewhere, np.nan)


def _numbered(ids: Iterable[int]) -> NDArray[np.intp]:
    return np.unique(np.fromiter(ids, np.int64), return_inverse=True)[1]


def _association(outcome: NDArray[np.float64 | np.bool_], strength: NDArray[np.float64]) -> float:
    """Their correlation, in standard errors by Fisher's transformation, or 0 if unknown."""
    known = ~np.isnan(strength)
    outcome, strength = outcome[known].astype(float), strength[known]
    if len(outcome) < FEWEST_ANSWERS / 2 or np.ptp(outcome) == 0 or np.ptp(strength) < 1e-9:
        return 0.0
    correlation = float(np.clip(np.corrcoef(outcome, strength)[0, 1], -0.999, 0.999))
    return atanh(correlation) * sqrt(len(outcome) - 3)
