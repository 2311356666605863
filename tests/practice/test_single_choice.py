from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from courselight.errors import InputError
from courselight.practice.questions.choices import Option
from courselight.practice.questions.content import read_content
from tests.support.questions import make_question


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
