"""How near a question is to a query in free words: formula 8 of KnowledgeCheckR."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import snowballstemmer  # type: ignore[import-untyped]

_FILLER_WORDS = """
    a about also am an and any are as at be because been being between both but by can
    could did do does doing each explain following for from had has have he her here his how i if in
    into is it its many me might much must my of on or our please s shall she should so some such t
    tell than that the their them then there these they this those to us was we were what when where
    which while who whom whose why will with would you your"""
_FILLER = frozenset(_FILLER_WORDS.split())

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # Thai and East Asian scripts
_WORD = re.compile(rf"([{_UNSPACED}]+)|([^\W_{_UNSPACED}]+)")
_ACCENT = re.compile("[\u00ad\u0300-\u036f]")  # and the soft hyphen
_UNDECOMPOSED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "\u0131": "i", "æ": "ae", "œ": "oe"})
_LANGUAGE_OF_SCRIPT = {"CYRILLIC": "russian", "GREEK": "greek", "ARABIC": "arabic"}
# What the English stemmer leaves of "nucleus" and "nuclei", "Zellen" and "Zelle".
_FOREIGN_ENDING = re.compile(r"(?<=.{4})[aeiou]*(?:um|us|on|en|[aeiou])$")
_LONGEST_WORD = 40


def similarity(shared: Any, question_size: Any, query_size: int) -> Any:
    """From counts of features. They may be numbers or SQL columns, so a database can rank by it."""
    return 2.0 * shared / (question_size + query_size)


def features(text: str) -> list[str]:
    """The different stems of the words that carry meaning, whatever their case and accents."""
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold())
    return list(dict.fromkeys(_stems(unicodedata.normalize("NFC", bare.translate(_UNDECOMPOSED)))))


def _stems(text: str) -> Iterator[str]:
    for unspaced, word in _WORD.findall(text):
        if unspaced:  # nothing marks where its words end, so each pair of characters is one
            yield from (unspaced[at : at + 2] for at in range(max(len(unspaced) - 1, 1)))
        elif word not in _FILLER:
            yield _stem(word[:_LONGEST_WORD])


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    script = unicodedata.name(word[0], "").partition(" ")[0]
    stemmer = snowballstemmer.stemmer(_LANGUAGE_OF_SCRIPT.get(script, "english"))
    return _FOREIGN_ENDING.sub("", stemmer.stemWord(word)) or word
