"""All that the model keeps about one learner and one question. Defaults mean no evidence yet.

A surprise is the outcome (1 or 0) less the chance that it was given. Times are in days.
"""

from datetime import datetime
from typing import NamedTuple

from courselight.analytics.memory.numbers import Flags, Numbers

SECONDS_A_DAY = 86_400


def in_days(moment: datetime) -> float:
    return moment.timestamp() / SECONDS_A_DAY


class Card(NamedTuple):
    """This learner with this question."""

    stability: Numbers = 1.0  # FSRS's
    difficulty: Numbers = 5.0  # FSRS's
    meetings: Numbers = 0.0  # answers, and the times it was only studied
    rights: Numbers = 0.0
    wrongs: Numbers = 0.0
    missed: Numbers = 0.0  # 1 if the last answer was wrong
    day: Numbers = 0.0  # of the last meeting


class Ease(NamedTuple):
    """How the class did on this question: at first sight, and in repeats on a later day."""

    firsts: Numbers = 0.0
    first_rights: Numbers = 0.0
    repeats: Numbers = 0.0
    repeat_rights: Numbers = 0.0
    repeat_days: Numbers = 0.0  # the gaps before those repeats, added up


class Ability(NamedTuple):
    """How this learner does beside the class, on the same questions."""

    surprise: Numbers = 0.0
    information: Numbers = 0.0
    form: Numbers = 0.0  # the mean surprise of the last few answers


class Grasp(NamedTuple):
    """This learner in this question's topic."""

    lead: Numbers = 0.0  # recent surprises, beyond what their ability explains
    practice: Numbers = 0.0  # meetings with any of its questions
    day: Numbers = 0.0  # of the last


class Traits(NamedTuple):
    """What the class's answers to this question show beyond its ease and their abilities."""

    slope: Numbers = 0.0  # positive if it tells strong from weak learners better than most do
    slope_information: Numbers = 0.0
    drift: Numbers = 0.0  # positive if it has been easier of late


class State(NamedTuple):
    card: Card = Card()
    ease: Ease = Ease()
    ability: Ability = Ability()
    grasp: Grasp = Grasp()
    traits: Traits = Traits()


class Outcome(NamedTuple):
    """One meeting. It is neither right nor wrong if the question was only studied."""

    day: Numbers
    right: Flags
    wrong: Flags
    counts: Flags = True  # false for staff, from whom the class's figures learn nothing
