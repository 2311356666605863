"""What one answer does to the state.

Apart from the card, every figure is a running sum that may fade: `keep * before + add`. That is
why a live answer costs the same however long the log is, and why `replay` needs no loop over it.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from courselight.analytics.memory import fsrs
from courselight.analytics.memory.numbers import Numbers, at_least, either, logistic, logit
from courselight.analytics.memory.state import Ability, Card, Outcome, State

LATER_DAY = 0.5  # a repeat any sooner shows what was just read, not what is known

# Priors, in answers' worth of evidence, and the share of a sum that outlasts each new answer.
_USUAL_SHARE_RIGHT = 0.6
_FIRST_PRIOR = 6
_REPEAT_PRIOR = 12
_ABILITY_PRIOR = 4
_ABILITY_KEPT = 0.99
_FORM_KEPT = 0.85
_LEAD_KEPT = 0.8
_DRIFT_KEPT = 0.97


class Change(NamedTuple):
    keep: Numbers
    add: Numbers


def expected_share(state: State) -> Numbers:
    """The share of the class that gets the question right, at first sight or on a repeat."""
    ease = state.ease
    first = (ease.first_rights + _FIRST_PRIOR * _USUAL_SHARE_RIGHT) / (ease.firsts + _FIRST_PRIOR)
    again = (ease.repeat_rights + _REPEAT_PRIOR * first) / (ease.repeats + _REPEAT_PRIOR)
    return either(state.card.meetings > 0, again, first)


def level(ability: Ability) -> Numbers:
    """In log odds: one Newton step towards the Rasch ability."""
    return ability.surprise / (ability.information + _ABILITY_PRIOR)


def skill(ability: Ability) -> Numbers:
    """Level and present form together, in log odds."""
    return 0.7 * level(ability) + 1.5 * ability.form


def next_card(card: Card, outcome: Outcome) -> Card:
    """Studying starts a card as a wrong answer does, and after that only resets its clock."""
    asked, seen = outcome.right | outcome.wrong, card.meetings > 0
    before = fsrs.State(card.stability, card.difficulty)
    # Rounded, or practice at a slightly earlier hour than yesterday's would count as no gap.
    days = np.floor(outcome.day - card.day + LATER_DAY)
    first, later = fsrs.first_state(outcome.right), fsrs.next_state(before, days, outcome.right)
    return Card(
        either(seen, either(asked, later.stability, card.stability), first.stability),
        either(seen, either(asked, later.difficulty, card.difficulty), first.difficulty),
        card.meetings + 1,
        card.rights + outcome.right,
        card.wrongs + outcome.wrong,
        either(asked, 1.0 * outcome.wrong, card.missed),
        outcome.day,
    )


def _ease(state: State, outcome: Outcome) -> list[Change]:
    telling = _telling(state, outcome) * outcome.counts
    repeat = telling * (state.card.meetings > 0)
    first = telling - repeat
    gap = at_least(outcome.day - state.card.day, 0)
    added = first, first * outcome.right, repeat, repeat * outcome.right, repeat * gap
    return [Change(1, value) for value in added]


def _ability(state: State, outcome: Outcome) -> list[Change]:
    asked, chance = 1.0 * (outcome.right | outcome.wrong), expected_share(state)
    surprise = asked * (outcome.right - chance)
    kept = _ABILITY_KEPT**asked
    return [
        Change(kept, surprise),
        Change(kept, asked * chance * (1 - chance)),
        Change(_FORM_KEPT**asked, (1 - _FORM_KEPT) * surprise),
    ]


def _grasp(state: State, outcome: Outcome) -> list[Change]:
    asked = 1.0 * (outcome.right | outcome.wrong)
    surprise = asked * (outcome.right - _chance_given_skill(state))
    return [Change(_LEAD_KEPT**asked, surprise), Change(1, 1), Change(0, outcome.day)]


def _traits(state: State, outcome: Outcome) -> list[Change]:
    telling = _telling(state, outcome) * outcome.counts
    chance, learner = _chance_given_skill(state), skill(state.ability)
    surprise = telling * (outcome.right - chance)
    return [
        Change(1, surprise * learner),
        Change(1, telling * chance * (1 - chance) * learner**2),
        Change(_DRIFT_KEPT**telling, (1 - _DRIFT_KEPT) * surprise),
    ]


# By the part of `State` that they change. Each reads only the card and the parts listed before it.
CHANGES: dict[str, Callable[[State, Outcome], list[Change]]] = {
    "ease": _ease,
    "ability": _ability,
    "grasp": _grasp,
    "traits": _traits,
}


def after_answer(state: State, outcome: Outcome) -> State:
    parts: dict[str, Any] = {"card": next_card(state.card, outcome)}
    for name, changes in CHANGES.items():
        before = getattr(state, name)
        pairs = zip(before, changes(state, outcome), strict=True)
        parts[name] = before._make([keep * value + add for value, (keep, add) in pairs])
    return State(**parts)


def _telling(state: State, outcome: Outcome) -> Numbers:
    """1 for an answer that says how hard the question is, else 0."""
    rested = (state.card.meetings == 0) | (outcome.day - state.card.day >= LATER_DAY)
    return 1.0 * ((outcome.right | outcome.wrong) & rested)


def _chance_given_skill(state: State) -> Numbers:
    return logistic(logit(expected_share(state)) + skill(state.ability))
