"""The utility ranking of KnowledgeCheckR (its formulas 4 to 7), smoothed so that no term is zero.

As published, a question that was never missed never returns, one that everyone gets right divides
by zero, and one that nobody has rated has no relevance.
"""

from courselight.analytics.memory.numbers import Numbers, at_least
from courselight.analytics.memory.state import Ease, State

RATINGS = range(1, 6)
_MIDDLE_RATING = 3
_USUAL_DAYS_TO_FORGET = 7


def relevance(rights: Numbers, answers: Numbers, days: Numbers, to_forget: Numbers) -> Numbers:
    """Formula 4, on one student's answers to the question."""
    return _share_wrong(rights, answers) * days / to_forget


def complexity(ease: Ease) -> Numbers:
    """Formula 6, on the class's answers."""
    return _share_wrong(ease.first_rights + ease.repeat_rights, ease.firsts + ease.repeats)


def importance(rating_sum: Numbers, ratings: Numbers) -> Numbers:
    """Formula 7. The extra rating in its denominator is taken to be a middling one."""
    return (rating_sum + _MIDDLE_RATING) / (ratings + 1)


def days_to_forget(ease: Ease) -> Numbers:
    """The days that the class has waited between repeats, for each time that it forgot."""
    return (ease.repeat_days + _USUAL_DAYS_TO_FORGET) / (ease.repeats - ease.repeat_rights + 1)


def utility(state: State, rating_sum: Numbers, ratings: Numbers, now: float) -> Numbers:
    """Formula 5."""
    card, days = state.card, at_least(now - state.card.day, 0)
    own = relevance(card.rights, card.rights + card.wrongs, days, days_to_forget(state.ease))
    return own * importance(rating_sum, ratings) / complexity(state.ease)


def _share_wrong(rights: Numbers, answers: Numbers) -> Numbers:
    return 1 - (rights + 1) / (answers + 2)
