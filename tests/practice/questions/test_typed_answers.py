import re
from decimal import Decimal
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from courselight.errors import InputError
from courselight.practice.questions.numeric import Numeric
from courselight.practice.questions.short_answer import ShortAnswer, literally


def words(*answers, **fields):
    answers = [{"text": one} if isinstance(one, str) else one for one in answers]
    return ShortAnswer(prompt="?", answers=answers, **fields)


def number(*answers, **fields):
    return Numeric(prompt="?", answers=answers, **fields)


def mark(question, text):
    return question.mark(question.read({"text": [text]}, Random(0)))


@pytest.mark.parametrize(
    ("answer", "typed"),
    [
        ("New York", "  new \u00a0 YORK "),
        ("a + b", "a+b"),
        ("5kg", "5 kg"),
        ("3.5", "3,5"),
        ("don't", "don\u2019t"),
        ("café", "cafe\u0301"),
        ("deoxyribo*acid", "Deoxyribonucleic acid"),
        ("* cat *", "a cat , sitting"),
        (r"2\*3", "2 * 3"),
    ],
)
def test_case_spacing_and_a_decimal_comma_are_forgiven(answer, typed):
    assert mark(words(answer), typed) == 1


@pytest.mark.parametrize(
    ("answer", "typed"),
    [("a part", "apart"), ("1 2", "12"), ("café", "cafe"), (r"2\*3", "223"), ("ab*ba", "aba")],
)
def test_what_changes_the_meaning_is_not(answer, typed):
    assert mark(words(answer), typed) == 0


def test_the_author_can_insist():
    assert [mark(words("Co", case_sensitive=True), text) for text in ("Co", "CO")] == [1, 0]
    assert [mark(words("a + b", exact=True), text) for text in ("A + B", "a+b")] == [1, 0]
    assert mark(words({"text": "a+b", "fraction": 0.5}, "a + b"), "a+b") == 0.5


def test_the_first_answer_that_fits_counts():
    question = words({"text": "*acid", "fraction": 0.5}, "amino acid", "a + b")
    assert mark(question, "amino acid") == 0.5
    assert mark(words("a + b", {"text": "*", "fraction": 0}), "a+b") == 1


@given(st.text("ab*", min_size=1, max_size=7), st.text("ab", min_size=1, max_size=8))
def test_wildcards_match_as_a_regular_expression_would(pattern, typed):
    assert mark(words(pattern), typed) == bool(re.fullmatch(pattern.replace("*", ".*"), typed))


@given(st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1))
def test_any_answer_typed_as_it_was_written_is_right(text):
    assert mark(words(literally(text)), text) == 1


@pytest.mark.parametrize(
    "typed",
    ["1250.5", "1250,5", "1 250,5", "1,250.5", "1.250,5", "1'250.5", "1.2505e3", "1,2505 x 10^3",
     "+1250.50", "$1250.5", "1250.5 apples"],
)  # fmt: skip
def test_a_number_is_read_as_people_write_it(typed):
    assert mark(number({"value": 1250.5}), typed) == 1


@pytest.mark.parametrize(
    "typed", ["two", "2/3", "2.0/3", "2+2", "2π", "√2", "2²", "1.2.3", "2e999"]
)
def test_a_sum_or_a_word_is_sent_back_and_not_marked(typed):
    with pytest.raises(InputError, match="not a number"):
        mark(number({"value": 2}), typed)


def test_a_comma_before_three_digits_is_read_in_the_students_favour():
    assert [mark(number({"value": value}), "1,500") for value in (1.5, 1500, 15)] == [1, 1, 0]
    assert mark(number({"value": 1.5}, decimal_comma=False), "1,500") == 0


@given(
    st.decimals(-(10**6), 10**6, places=4), st.decimals(0, 100, places=4), st.sampled_from([-1, 1])
)
def test_the_edge_of_a_tolerance_is_right_and_just_beyond_it_is_wrong(value, tolerance, side):
    question = number({"value": value, "tolerance": tolerance})
    edge = value + side * tolerance
    assert mark(question, f"{edge:f}") == mark(question, f"{edge:f}".replace(".", ",")) == 1
    assert mark(question, f"{edge + side * Decimal('0.0001'):f}") == 0


def test_a_range_holds_its_ends_unless_the_lower_is_excluded():
    ends = {"low": 1.15, "high": 1.25}
    assert [mark(number(ends), text) for text in ("1.15", "1.25", "1.26")] == [1, 1, 0]
    assert [mark(number(ends | {"low_excluded": True}), text) for text in ("1.15", "1.25")] == [
        0,
        1,
    ]


@pytest.mark.parametrize(
    ("typed", "of", "expected"),
    [
        ("20 µm", "answer", 1),
        ("20 \u03bcm", "answer", 1),
        ("0,02mm", "answer", 1),
        ("20", "answer", 0.8),
        ("20 mm", "answer", 0.8),
        ("0.02", "answer", 0),
        ("10", "answer", 0.4),
        ("10", "question", 0.3),
    ],
)
def test_units_are_converted_and_a_wrong_one_costs_its_penalty(typed, of, expected):
    units = [{"name": "µm"}, {"name": "mm", "multiplier": 0.001}]
    answers = {"value": 20}, {"value": 10, "fraction": 0.5}
    question = number(*answers, units=units, unit_penalty=0.2, unit_penalty_of=of)
    assert mark(question, typed) == pytest.approx(expected)
