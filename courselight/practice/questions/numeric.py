"""A typed number, perhaps with a unit."""

import unicodedata
from collections.abc import Sequence
from random import Random
from typing import Literal, Self

from pydantic import Field, model_validator

from courselight.errors import InputError
from courselight.i18n import _
from courselight.practice.questions.base import (
    MOST_PARTS,
    BaseQuestion,
    FilledLine,
    Fraction,
    Markdown,
    Part,
    Response,
    is_full,
)
from courselight.practice.questions.numerals import read_quantity, write_number
from courselight.practice.questions.typed import Typed, Verdict

_ROUNDING = 1e-14  # so that 0.4 is within 0.1 of 0.3


class AcceptedNumber(Part):
    """Either `value` give or take `tolerance`, or `low` to `high`. With neither, any number."""

    value: float | None = None
    tolerance: float = Field(default=0, ge=0)
    low: float | None = None
    high: float | None = None
    low_excluded: bool = False  # as in Canvas's answers to a number of significant digits
    fraction: Fraction = 1
    feedback: Markdown = ""

    @model_validator(mode="after")
    def _is_one_interval(self) -> Self:
        if self.value is not None and (self.low, self.high) != (None, None):
            raise ValueError(_("Give either a value or a range."))
        if (self.low is None) != (self.high is None) or (self.low or 0) > (self.high or 0):
            raise ValueError(_("A range needs a lower end and then a higher one."))
        return self

    def holds(self, number: float) -> bool:
        if self.value is not None:
            slack = _ROUNDING * max(abs(self.value), self.tolerance)
            return abs(number - self.value) <= self.tolerance + slack
        if self.low is None or self.high is None:
            return True
        slack = _ROUNDING * abs(number)
        above = number > self.low + slack if self.low_excluded else number >= self.low - slack
        return above and number <= self.high + slack

    def __str__(self) -> str:
        if self.value is not None:
            margin = f" ± {write_number(self.tolerance)}" if self.tolerance else ""
            return write_number(self.value) + margin
        if self.low is None or self.high is None:
            return "*"
        return f"{write_number(self.low)} … {write_number(self.high)}"


class Unit(Part):
    name: FilledLine
    multiplier: float = Field(default=1, gt=0)  # how many of these make one of the answers' unit


class Number(Typed):
    """The first accepted number that fits, converted or as it stands, gives the credit."""

    answers: tuple[AcceptedNumber, ...] = Field(min_length=1, max_length=MOST_PARTS)
    decimal_comma: bool = True
    units: tuple[Unit, ...] = Field(
        default=(), max_length=MOST_PARTS
    )  # the first is the answers' own
    # What a right number loses if its unit is missing or wrong, and whether that is a share of
    # what the answer earned or of the question's full marks.
    unit_penalty: float = Field(default=0, ge=0, le=1)
    unit_penalty_of: Literal["answer", "question"] = "answer"

    @model_validator(mode="after")
    def _can_be_answered(self) -> Self:
        if not any(is_full(answer.fraction) for answer in self.answers):
            raise ValueError(_("One answer must earn full marks."))
        return self

    @property
    def expected(self) -> str:
        right = next(answer for answer in self.answers if is_full(answer.fraction))
        own = [unit.name for unit in self.units if unit.multiplier == 1]
        return " ".join([str(right), *own[:1]])

    def ask(self, random: Random) -> bool:
        """Whether a unit is wanted."""
        return bool(self.units and self.unit_penalty)

    def take(self, sent: Sequence[str], random: Random) -> Response:
        response = super().take(sent, random)
        if response and not read_quantity(response["text"], decimal_comma=self.decimal_comma):
            advice = _("“%s” is not a number. Write one like 12.5 or 1.25e-3.")
            raise InputError(advice % response["text"])
        return response

    def judge(self, text: str) -> Verdict:
        quantity = read_quantity(text, decimal_comma=self.decimal_comma)
        if quantity is None:
            return Verdict()
        known = {_spelling(unit.name): unit.multiplier for unit in self.units}
        multiplier = known.get(_spelling(quantity.unit))
        verdicts = (self._judge(number, multiplier) for number in quantity.readings)
        return max(verdicts, key=lambda verdict: verdict.credit)

    def _judge(self, number: float, multiplier: float | None) -> Verdict:
        for answer in self.answers:
            if multiplier and answer.holds(number / multiplier):
                return Verdict(answer.fraction, answer.feedback)
            if answer.holds(number):
                whole = answer.fraction if self.unit_penalty_of == "answer" else 1
                penalty = self.unit_penalty * whole if self.units else 0
                return Verdict(max(answer.fraction - penalty, 0.0), answer.feedback)
        return Verdict()


def _spelling(unit: str) -> str:
    """The same for the micro sign and the Greek letter, and for m², m^2 and m2."""
    return "".join(unicodedata.normalize("NFKC", unit).replace("^", "").split())


class Numeric(BaseQuestion, Number):
    type: Literal["numeric"] = "numeric"
