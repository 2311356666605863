import tomllib
from importlib.resources import files

import polars as pl

from courselight.records.activity_classes import ACTIVITY_CLASSES, activity_class


def test_each_lms_word_for_a_forum_is_interaction_and_unknown_words_have_no_class():
    kinds = pl.DataFrame({"kind": ["forumng", "mod_forum", " Discussion_Topic", "hologram", None]})

    classes = kinds.select(activity_class(pl.col("kind"))).to_series().to_list()

    assert classes == ["interaction", "interaction", "interaction", None, None]


def test_no_word_is_in_two_of_the_nine_classes():
    listed = tomllib.loads((files("courselight.records") / "activity_classes.toml").read_text())
    words = [word for group in listed.values() for word in group]

    assert len(ACTIVITY_CLASSES) == 9
    assert len(words) == len(set(words))
