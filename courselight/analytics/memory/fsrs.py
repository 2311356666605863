"""FSRS-6, the Free Spaced Repetition Scheduler, for answers that are right or wrong.

Right is its grade "good" and wrong its grade "again". Every function takes numbers, or arrays that
broadcast, such as one row per student and one column per question.
"""

from typing import NamedTuple

import numpy as np

from courselight.analytics.memory.numbers import Flags, Numbers, at_least, at_most, either

# The published defaults, numbered as in the algorithm's description.
_W = (
    *(0.212, 1.2931, 2.3065, 8.2956),  # 0-3: first stability, by grade
    *(6.4133, 0.8334, 3.0194, 0.001),  # 4-7: difficulty
    *(1.8722, 0.1666, 0.796),  # 8-10: stability after recalling
    *(1.4835, 0.0614, 0.2629, 1.6483),  # 11-14: stability after forgetting
    *(0.6014, 1.8729),  # 15-16: the grades "hard" and "easy"
    *(0.5425, 0.0912, 0.0658),  # 17-19: stability within a day
    0.1542,  # 20: decay
)
_AGAIN, _GOOD, _EASY = 1, 3, 4
_LEAST_STABILITY = 0.001
_SCALE: float = 0.9 ** (-1 / _W[20]) - 1  # makes recall 90% after `stability` days


class State(NamedTuple):
    stability: Numbers  # days until recall falls to 90%
    difficulty: Numbers  # from 1 to 10


def recall(stability: Numbers, days: Numbers) -> Numbers:
    """The chance of recalling, `days` after the last answer."""
    return (1 + _SCALE * at_least(days, 0) / stability) ** -_W[20]


def first_state(correct: Flags) -> State:
    grade = either(correct, _GOOD, _AGAIN)
    return State(either(correct, _W[2], _W[0]), _bounded(_first_difficulty(grade)))


def next_state(state: State, days: Numbers, correct: Flags) -> State:
    """After an answer given `days` after the previous one. FSRS learns from whole days only."""
    whole_days = np.floor(days)
    forgotten = 1 - recall(state.stability, whole_days)
    stability = either(
        whole_days < 1,
        _within_a_day(state, correct),
        either(correct, _after_recalling(state, forgotten), _after_forgetting(state, forgotten)),
    )
    return State(at_least(stability, _LEAST_STABILITY), _next_difficulty(state, correct))


def _within_a_day(state: State, correct: Flags) -> Numbers:
    grade = either(correct, _GOOD, _AGAIN)
    growth = np.exp(_W[17] * (grade - _GOOD + _W[18])) * state.stability ** -_W[19]
    return state.stability * either(correct, at_least(growth, 1), growth)


def _after_recalling(state: State, forgotten: Numbers) -> Numbers:
    ease: Numbers = np.exp(_W[8]) * (11 - state.difficulty) * state.stability ** -_W[9]
    surprise: Numbers = np.expm1(_W[10] * forgotten)
    return state.stability * (1 + ease * surprise)


def _after_forgetting(state: State, forgotten: Numbers) -> Numbers:
    kept = _W[11] * state.difficulty ** -_W[12] * ((state.stability + 1) ** _W[13] - 1)
    most: Numbers = state.stability / np.exp(_W[17] * _W[18])
    stability: Numbers = at_most(kept * np.exp(_W[14] * forgotten), most)
    return stability


def _first_difficulty(grade: Numbers) -> Numbers:
    relief: Numbers = np.exp(_W[5] * (grade - 1))
    return _W[4] - relief + 1


def _next_difficulty(state: State, correct: Flags) -> Numbers:
    rise = _W[6] * (_GOOD - either(correct, _GOOD, _AGAIN))
    moved = state.difficulty + rise * (10 - state.difficulty) / 9
    return _bounded(_W[7] * _first_difficulty(_EASY) + (1 - _W[7]) * moved)


def _bounded(difficulty: Numbers) -> Numbers:
    return at_most(at_least(difficulty, 1), 10)
