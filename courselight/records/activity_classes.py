"""Nine classes of activity, the same whichever LMS named the kind."""

import tomllib
from pathlib import Path

import polars as pl

_WORDS: dict[str, list[str]] = tomllib.loads(
    Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")
)
_CLASS_OF_WORD = {word: name for name, words in _WORDS.items() for word in words}

ACTIVITY_CLASSES = tuple(_WORDS)


def activity_class(kind: pl.Expr) -> pl.Expr:
    """The class of an LMS's word, such as `forumng` or `mod_forum`; null for an unknown word."""
    word = kind.str.strip_chars().str.to_lowercase().str.strip_prefix("mod_")
    return word.replace_strict(_CLASS_OF_WORD, default=None, return_dtype=pl.Enum(ACTIVITY_CLASSES))
