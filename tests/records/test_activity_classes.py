import tomllib
from importlib.resources import files

import polars as pl
import pytest

from courselight.records.activity_classes import activity_class, style_feature


def test_each_lms_word_for_a_forum_is_interaction_and_unknown_words_have_no_class():
    kinds = pl.DataFrame({"kind": ["forumng", "mod_forum", " Discussion_Topic", "hologram", None]})

    classes = kinds.select(activity_class(pl.col("kind"))).to_series().to_list()

    assert classes == ["interaction", "interaction", "interaction", None, None]


def test_an_act_within_a_module_has_the_class_of_the_module_and_a_feature_of_its_own():
    kind = pl.col("kind")
    kinds = pl.DataFrame({"kind": ["forum", "forum:post", "quiz:review", "quiz", "url"]})

    assert kinds.select(a=activity_class(kind), b=style_feature(kind)).rows() == [
        ("interaction", "forum_visit"),
        ("interaction", "forum_post"),
        ("quiz", "quiz_revision"),
        ("quiz", None),
        ("resource", "no_connections_links"),
    ]


@pytest.mark.parametrize(("table", "groups"), [("classes", 9), ("style_features", 12)])
def test_no_word_is_in_two_groups(table, groups):
    listed = tomllib.loads((files("courselight.records") / "activity_classes.toml").read_text())
    words = [word for group in listed[table].values() for word in group]

    assert len(listed[table]) == groups
    assert len(words) == len(set(words))
