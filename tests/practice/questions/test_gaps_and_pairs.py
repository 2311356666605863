from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from courselight.practice.questions.gaps import Gaps
from courselight.practice.questions.matching import Matching


def gapped(prompt, *weights):
    gaps = [{"kind": "text", "weight": one, "answers": [{"text": "yes"}]} for one in weights]
    return Gaps(prompt=prompt, gaps=gaps)


def outline(question):
    pieces = question.ask(Random(0)).pieces
    return "".join(str(one) if isinstance(one, str) else f"<GAP{one.number}>" for one in pieces)


@given(st.lists(st.tuples(st.integers(1, 9), st.sampled_from(["yes", "no", ""])), max_size=8))
def test_each_gap_earns_its_share_of_the_weights(gaps):
    gaps = [(1, "no"), *gaps]
    prompt = " ".join(f"[[{number}]]" for number in range(1, len(gaps) + 1))
    question = gapped(prompt, *(weight for weight, _ in gaps))
    fields = {f"gap{number}": [text] for number, (_, text) in enumerate(gaps, start=1)}
    earned = sum(weight for weight, text in gaps if text == "yes")
    expected = earned / sum(weight for weight, _ in gaps)
    assert question.mark(question.read(fields, Random(0))) == pytest.approx(expected)


@given(st.integers())
def test_a_drop_down_keeps_its_order_when_the_one_before_is_left_empty(seed):
    options = [{"text": text, "fraction": text == "a"} for text in "abcde"]
    question = Gaps(prompt="[[1]] [[2]]", gaps=[{"kind": "choice", "options": options}] * 2)
    place = question.ask(Random(seed)).gaps[1].shown.index("a")
    assert question.mark(question.read({"gap2": [str(place)]}, Random(seed))) == 0.5


@pytest.mark.parametrize(
    ("prompt", "shown"),
    [
        ("One [[1]](s), `x[[2]]`", "<p>One <GAP1>(s), <code>x[[2]]</code></p>\n"),
        ("<html><ul><li>[[1]]</li></ul></html>", "<ul><li><GAP1></li></ul>"),
        ('<html><abbr title="[[1]]">a</abbr></html>', '<abbr title="[1]">a</abbr><GAP1>'),
    ],
)
def test_a_gap_stands_in_its_place_or_else_at_the_end(prompt, shown):
    assert outline(gapped(prompt, 1)) == shown


def test_a_gap_inside_a_formula_follows_it():
    assert outline(gapped("$x = [[1]]$", 1)).endswith("</p>\n<GAP1>")


@pytest.mark.parametrize("prompt", ["[[1]]", "[[1]] [[2]] [[2]]"])
def test_each_gap_needs_one_place(prompt):
    with pytest.raises(ValidationError, match=r"\[\[2\]\] exactly once"):
        gapped(prompt, 1, 1)


@given(
    st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abcz")), min_size=1), st.integers()
)
def test_each_pair_earns_an_equal_share_whatever_the_order(rows, seed):
    pairs = [{"left": str(index), "right": right} for index, (right, _) in enumerate(rows)]
    question = Matching(prompt="?", pairs=pairs, distractors=[{"text": one} for one in "abcz"])
    fields = {}
    for pair in question.ask(Random(seed)).pairs:
        assert sorted(pair.gap.shown) == list("abcz")
        fields[f"gap{pair.gap.number}"] = [str(pair.gap.shown.index(rows[int(pair.left)][1]))]
    expected = sum(right == chosen for right, chosen in rows) / len(rows)
    assert question.mark(question.read(fields, Random(seed))) == expected


def test_an_item_is_offered_only_its_own_group():
    pairs = [{"left": "1", "right": "a"}, {"left": "2", "right": "b", "group": 2}]
    question = Matching(prompt="?", pairs=pairs, distractors=[{"text": "c", "group": 2}])
    offered = {pair.left: sorted(pair.gap.shown) for pair in question.ask(Random(0)).pairs}
    assert offered == {"1": ["a"], "2": ["b", "c"]}
