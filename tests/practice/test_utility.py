import pytest

from courselight.analytics.memory.state import Card, Ease, State
from courselight.practice.utility import utility


def test_the_formulas_on_a_worked_example():
    ease = Ease(firsts=10, first_rights=8, repeats=8, repeat_rights=6, repeat_days=23)
    state = State(Card(rights=1, wrongs=2, day=100), ease)
    relevance = (1 - 2 / 5) * 5 / ((23 + 7) / (2 + 1))
    importance, complexity = (9 + 3) / (2 + 1), 1 - 15 / 20

    assert utility(state, 9, 2, now=105) == pytest.approx(relevance * importance / complexity)


def test_an_unrated_question_that_nobody_ever_missed_still_returns():
    state = State(Card(rights=5, day=0), Ease(firsts=30, first_rights=30))

    assert 0 < utility(state, 0, 0, now=1) < utility(state, 0, 0, now=2) < float("inf")
