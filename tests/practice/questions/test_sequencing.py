from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from courselight.errors import InputError
from courselight.practice.questions.order_grading import Grading, grade_order
from courselight.practice.questions.sequencing import Sequencing


def arrange(question, seed, order):
    """Puts the rows on the page into the order that this key sorts them."""
    shown = question.ask(Random(seed))
    rows = sorted(range(len(shown)), key=lambda row: order(shown[row]))
    fields = {f"place{row}": [str(place)] for place, row in enumerate(rows, start=1)}
    return question.mark(question.read(fields, Random(seed)))


@pytest.mark.parametrize(
    ("grading", "mark"),
    [
        (Grading.ALL_OR_NOTHING, 0),
        (Grading.POSITION, 2 / 5),
        (Grading.DISTANCE, 16 / 20),
        (Grading.NEXT, 1 / 4),
        (Grading.NEXT_AND_LAST, 2 / 5),
        (Grading.NEIGHBOURS, 4 / 10),
        (Grading.ALL_PAIRS, 8 / 10),
        (Grading.LONGEST_ORDERED, 4 / 5),
        (Grading.LONGEST_CONTIGUOUS, 3 / 5),
    ],
)
def test_one_item_two_places_late(grading, mark):
    assert grade_order([0, 2, 3, 1, 4], grading) == pytest.approx(mark)


@given(st.integers(2, 7).flatmap(lambda n: st.permutations(range(n))), st.sampled_from(Grading))
def test_only_the_right_order_earns_full_marks(ranks, grading):
    mark = grade_order(list(ranks), grading)
    assert 0 <= mark <= 1
    assert (mark == 1) == (list(ranks) == sorted(ranks))


@given(st.integers(), st.none() | st.integers(3, 9), st.booleans())
def test_items_come_out_of_order_and_can_be_put_right(seed, sample, contiguous):
    question = Sequencing(prompt="?", items=list("abcdef"), sample=sample, contiguous=contiguous)
    shown = question.ask(Random(seed))
    assert len(shown) == min(sample or 6, 6)
    assert shown != sorted(shown)
    assert "".join(sorted(shown)) in "abcdef" or not contiguous
    assert arrange(question, seed, str) == 1


@given(st.integers())
def test_equal_items_can_change_places(seed):
    assert arrange(Sequencing(prompt="?", items=list("aabb")), seed, str) == 1


def test_two_items_cannot_share_a_place():
    with pytest.raises(InputError, match="place of its own"):
        Sequencing(prompt="?", items=["a", "b"]).read({"place0": ["1"], "place1": ["1"]}, Random(0))
