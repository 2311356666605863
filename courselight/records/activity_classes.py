"""Classes of activity and features of learning styles, the same whichever LMS named the kind."""

import tomllib
from pathlib import Path

import polars as pl

_WORDS: dict[str, dict[str, list[str]]] = tomllib.loads(
    Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")
)

ACTIVITY_CLASSES = tuple(_WORDS["classes"])
STYLE_FEATURES = tuple(_WORDS["style_features"])


def activity_class(kind: pl.Expr) -> pl.Expr:
    """The class of an LMS's word, such as `forumng` or `mod_forum`; null for an unknown word."""
    return _group_of(kind, _WORDS["classes"])


def style_feature(kind: pl.Expr) -> pl.Expr:
    """The feature that an LMS's word is evidence for; null if it is for none."""
    return _group_of(kind, _WORDS["style_features"])


def _group_of(kind: pl.Expr, groups: dict[str, list[str]]) -> pl.Expr:
    names = {word: name for name, words in groups.items() for word in words}
    word = kind.str.strip_chars().str.to_lowercase().str.strip_prefix("mod_")
    return pl.coalesce(
        one.replace_strict(names, default=None, return_dtype=pl.Enum(list(groups)))
        for one in (word, word.str.replace(":.*", ""))
    )
