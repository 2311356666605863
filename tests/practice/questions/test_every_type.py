import json
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from courselight.errors import InputError
from courselight.practice.questions.content import TYPE_NAMES, read_content, stored_form
from tests.support.questions import one_of_each

QUESTIONS = one_of_each()
NAMES = ["choice", "text", *(f"{name}{n}" for name in ("gap", "place", "x", "y") for n in range(5))]
VALUES = st.sampled_from(["", "0", "1", "2", "3", "4", "50", "nan", "1e999", "-1"]) | st.text()
FORMS = st.dictionaries(st.sampled_from(NAMES), st.lists(VALUES, max_size=2), min_size=8)

each_type = pytest.mark.parametrize("kind", TYPE_NAMES)


@given(FORMS, st.integers())
def test_any_form_is_refused_in_words_or_marked_from_0_to_1(fields, seed):
    for question in QUESTIONS.values():
        try:
            response = json.loads(json.dumps(question.read(fields, Random(seed)), allow_nan=False))
        except InputError:
            continue
        assert 0 <= question.mark(response) <= 1
        assert question.review(response, Random(seed))


@each_type
def test_an_empty_form_is_refused_and_no_answer_earns_nothing(kind):
    with pytest.raises(InputError):
        QUESTIONS[kind].read({}, Random(0))
    assert QUESTIONS[kind].credit({}) == 0


@each_type
def test_a_question_is_the_same_after_storing(kind):
    assert read_content(json.loads(json.dumps(stored_form(QUESTIONS[kind])))) == QUESTIONS[kind]


@each_type
def test_what_is_asked_holds_no_answer_or_feedback(kind):
    asked = repr(QUESTIONS[kind].ask(Random(0)))
    assert not [
        word for word in ("Secret", "glucose", "4.9", "fraction", "radius") if word in asked
    ]
