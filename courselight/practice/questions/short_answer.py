"""A typed word or phrase."""

import re
import unicodedata
from collections.abc import Callable
from random import Random
from typing import Literal, Self

from pydantic import Field, model_validator

from courselight.i18n import _
from courselight.practice.questions.base import (
    MOST_PARTS,
    BaseQuestion,
    FilledLine,
    Fraction,
    Markdown,
    Part,
    is_full,
)
from courselight.practice.questions.typed import Typed, Verdict

_WILDCARD = re.compile(r"(?<!\\)\*+")
# A space tells something only between two letters or two digits: "a + b" is "a+b", "5 kg" "5kg".
_IDLE_SPACE = re.compile(r"(?<=[^\w ]) | (?=[^\w ])|(?<=\d) (?=[^\W\d])|(?<=[^\W\d]) (?=\d)")
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")
# Phones put in curly quotes and long dashes unasked.
_STRAIGHTENED = str.maketrans("\u2018\u2019\u201c\u201d\u2013\u2212", "''\"\"--")


class Accepted(Part):
    text: FilledLine  # `*` stands for anything, and `\*` for an asterisk
    fraction: Fraction = 1
    feedback: Markdown = ""

    @property
    def pieces(self) -> list[str]:
        """What stands between the wildcards."""
        return [piece.replace(r"\*", "*") for piece in _WILDCARD.split(self.text)]


def literally(text: str) -> str:
    """As an `Accepted.text` in which an asterisk is no wildcard."""
    return text.replace("*", r"\*")


class Words(Typed):
    """The first accepted answer that fits gives the credit."""

    answers: tuple[Accepted, ...] = Field(min_length=1, max_length=MOST_PARTS)
    case_sensitive: bool = False
    exact: bool = False  # spaces, a decimal comma and the shape of quotes count too

    @model_validator(mode="after")
    def _can_be_answered(self) -> Self:
        if not any(is_full(answer.fraction) for answer in self.answers):
            raise ValueError(_("One answer must earn full marks."))
        return self

    @property
    def expected(self) -> str:
        right = [answer.pieces for answer in self.answers if is_full(answer.fraction)]
        plainest = min(right, key=len)
        return "…".join(plainest)

    def ask(self, random: Random) -> None:
        return None

    def judge(self, text: str) -> Verdict:
        fit = self._first_fit(text, self._as_typed)
        # An author who spelt out this very answer meant its fraction.
        if not self.exact and (fit is None or len(fit.pieces) > 1):
            forgiven = self._first_fit(text, self._forgiving)
            if forgiven and (fit is None or forgiven.fraction > fit.fraction):
                fit = forgiven
        return Verdict(fit.fraction, fit.feedback) if fit else Verdict()

    def _first_fit(self, text: str, normal: Callable[[str], str]) -> Accepted | None:
        text = normal(text)
        fitting = (one for one in self.answers if _fits(text, list(map(normal, one.pieces))))
        return next(fitting, None)

    def _as_typed(self, text: str) -> str:
        text = unicodedata.normalize("NFC", text)
        return text if self.case_sensitive else text.lower()

    def _forgiving(self, text: str) -> str:
        text = re.sub(r"\s+", " ", self._as_typed(text).translate(_STRAIGHTENED))
        return _IDLE_SPACE.sub("", _DECIMAL_COMMA.sub(".", text))


def _fits(text: str, pieces: list[str]) -> bool:
    """Without a regular expression, whose time would explode with the number of wildcards."""
    if len(pieces) == 1:
        return text == pieces[0]
    first, *middle, last = pieces
    position, end = len(first), len(text) - len(last)
    if position > end or not (text.startswith(first) and text.endswith(last)):
        return False
    for piece in middle:
        position = text.find(piece, position, end)
        if position < 0:
            return False
        position += len(piece)
    return True


class ShortAnswer(BaseQuestion, Words):
    type: Literal["short_answer"] = "short_answer"
