from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from courselight.errors import InputError
from courselight.practice.questions.choices import MultipleChoice, Option
from courselight.practice.questions.content import read_content
from tests.support.questions import make_question, one_of_each


@given(st.integers(2, 26), st.integers(0, 25), st.integers())
def test_only_the_option_shown_with_the_right_text_is_marked_right(count, right, seed):
    right %= count
    options = [Option(text=str(index), fraction=index == right) for index in range(count)]
    question = read_content(make_question(options=options).model_dump(mode="json"))

    for place, text in enumerate(question.ask(Random(seed))):
        response = question.read({"choice": [str(place)]}, Random(seed))
        assert question.mark(response) == (text == str(right))
        reviewed = question.review(response, Random(seed))[place]
        assert (reviewed.text, reviewed.chosen) == (text, True)


@pytest.mark.parametrize(("shuffle", "places"), [(True, {0, 1, 2}), (False, {0})])
def test_the_right_option_moves_unless_the_author_fixed_the_order(shuffle, places):
    question = make_question(shuffle=shuffle)
    assert {question.ask(Random(seed)).index("Alpha") for seed in range(30)} == places


@pytest.mark.parametrize("sent", [[], [""], ["3"], ["-1"], ["0", "1"], ["Alpha"], ["9" * 5000]])
def test_anything_but_one_offered_option_is_refused(sent):
    with pytest.raises(InputError, match="Choose one"):
        make_question().read({"choice": sent}, Random(0))


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        ([("a", False), ("b", False)], "must be correct"),
        ([("a", True), (" a", False)], "same text"),
        ([("a", True)], "at least 2"),
    ],
)
def test_a_question_that_cannot_be_answered_is_refused(options, fault):
    with pytest.raises(ValidationError, match=fault):
        make_question(options=[Option(text=text, fraction=correct) for text, correct in options])


def several(*fractions, **fields):
    options = [Option(text=str(index), fraction=one) for index, one in enumerate(fractions)]
    return MultipleChoice(prompt="Which?", options=options, **fields)


def test_a_penalty_lowers_the_credit_but_no_mark_is_below_nothing():
    question = make_question(
        options=[Option(text="a", fraction=1), Option(text="b", fraction=-0.5)]
    )
    assert (question.credit({"option": 1}), question.mark({"option": 1})) == (-0.5, 0)


@given(st.integers(1, 6), st.integers(1, 6), st.data())
def test_each_wrong_tick_cancels_a_right_one(right, wrong, data):
    question = several(*[1 / right] * right, *[-1 / right] * wrong)
    chosen = data.draw(st.sets(st.integers(0, right + wrong - 1)))
    net = sum(1 if index < right else -1 for index in chosen)
    assert question.mark({"options": sorted(chosen)}) == pytest.approx(max(net, 0) / right)


def test_moodles_thirds_make_full_marks():
    assert several(*[0.3333333] * 3).mark({"options": [0, 1, 2]}) == 1


@pytest.mark.parametrize(("chosen", "mark"), [([0, 1], 1), ([0], 0), ([0, 1, 2], 0)])
def test_all_or_nothing_wants_exactly_the_right_options(chosen, mark):
    assert several(0.5, 0.5, 0, all_or_nothing=True).mark({"options": chosen}) == mark


def test_ticking_one_option_twice_counts_once():
    question = several(0.5, 0.5, shuffle=False)
    assert question.mark(question.read({"choice": ["0", "0"]}, Random(0))) == 0.5


def test_feedback_is_shown_only_for_what_was_chosen():
    reviewed = one_of_each()["single_choice"].review({"option": 2}, Random(0))
    assert [option.feedback for option in reviewed if option.feedback] == ["Secret: take the root"]
