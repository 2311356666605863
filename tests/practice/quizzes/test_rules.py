from collections import Counter
from random import Random

from hypothesis import given
from hypothesis import strategies as st

from courselight.practice.quizzes.drawing import Offered, Recipe, spread
from courselight.practice.quizzes.showing import Showing
from tests.support.questions import one_of_each

banks = st.lists(st.tuples(st.sampled_from("abc"), st.booleans()), max_size=30).map(
    lambda rows: [Offered(str(number), *row, number) for number, row in enumerate(rows)]
)
recipes = st.builds(
    Recipe,
    st.sets(st.integers(0, 30).map(str), max_size=8),
    st.dictionaries(st.sampled_from("abcd"), st.integers(1, 6)),
    st.booleans(),
    st.booleans(),
)


@given(banks, recipes, st.integers())
def test_a_draw_has_every_fixed_question_once_and_keeps_to_its_counts(bank, recipe, seed):
    drawn = recipe.draw(bank, Random(seed))
    extra = [question for question in drawn if question.key not in recipe.fixed]
    assert len(set(drawn)) == len(drawn) == recipe.length - recipe.shortfall(bank)
    assert {one for one in bank if one.key in recipe.fixed} <= set(drawn) <= set(recipe.reach(bank))
    assert Counter(question.topic_key for question in extra) <= Counter(recipe.draws)
    assert not recipe.draws_exam_only or all(question.exam_only for question in extra)


@given(banks, st.integers(1, 20), st.integers())
def test_a_self_test_is_as_even_over_topics_as_the_bank_allows(bank, length, seed):
    chosen = spread(bank, length, Random(seed))
    taken, stock = (Counter(one.topic_key for one in some) for some in (chosen, bank))
    assert len(set(chosen)) == min(length, len(bank))
    for topic in stock:
        assert taken[topic] == stock[topic] or taken[topic] >= max(taken.values()) - 1


def test_one_mistyped_gap_keeps_the_marks_of_the_others():
    showing = Showing(one_of_each()["gaps"], 1, 1)
    response, advice = showing.read_draft({"gap2": ["glucose"], "gap3": ["six"]})
    assert showing.content.mark(response) == 0.4
    assert "not a number" in advice


def test_no_answer_earns_nothing_and_can_be_reviewed_in_every_type():
    for content in one_of_each().values():
        showing = Showing(content, 1, 1)
        assert showing.read_draft({}) == ({}, "")
        assert content.mark({}) == 0
        assert showing.review({})
