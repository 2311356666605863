"""Choosing one option, several, or true or false."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Literal, Self

from pydantic import Field, model_validator

from courselight.errors import InputError
from courselight.i18n import N_, _
from courselight.practice.questions.base import (
    MOST_PARTS,
    BaseQuestion,
    Blank,
    FilledMarkdown,
    Fraction,
    Markdown,
    Part,
    Response,
    is_full,
    shuffled,
)


class Option(Part):
    text: FilledMarkdown
    fraction: Fraction = 0
    feedback: Markdown = ""  # for those who chose it


@dataclass(frozen=True)
class ReviewedOption:
    text: str
    correct: bool
    chosen: bool
    partly: bool = False  # chosen, and worth something though not correct
    feedback: str = ""


class _Options(Blank):
    field = "choice"

    options: tuple[Option, ...] = Field(min_length=1, max_length=MOST_PARTS)
    shuffle: bool = True  # off where order matters, as with "all of the above"

    @model_validator(mode="after")
    def _can_be_told_apart(self) -> Self:
        worth = {(option.text, option.fraction) for option in self.options}
        if len({option.text for option in self.options}) < len(worth):
            raise ValueError(_("Two options have the same text."))
        return self

    def ask(self, random: Random) -> list[str]:
        return [self.options[index].text for index in self._order(random)]

    def _order(self, random: Random) -> list[int]:
        return shuffled(len(self.options), random, self.shuffle)

    def _chosen(self, sent: Sequence[str], random: Random) -> list[int]:
        # The form names places on the page, because authors tend to write the right option first.
        options = {str(place): index for place, index in enumerate(self._order(random))}
        places = {place for place in sent if place}
        if not places <= options.keys():
            raise InputError(_(self.if_empty))
        return sorted(options[place] for place in places)

    def _review(self, chosen: list[int], above: float, random: Random) -> list[ReviewedOption]:
        reviewed = [
            ReviewedOption(option.text, option.fraction > above, chosen=False)
            if index not in chosen
            else ReviewedOption(
                option.text,
                option.fraction > above,
                chosen=True,
                partly=0 < option.fraction <= above,
                feedback=option.feedback,
            )
            for index, option in enumerate(self.options)
        ]
        return [reviewed[index] for index in self._order(random)]


class OneOf(_Options):
    """The chosen option's fraction is the credit."""

    if_empty = N_("Choose one answer.")

    @model_validator(mode="after")
    def _can_be_answered(self) -> Self:
        if not any(is_full(option.fraction) for option in self.options):
            raise ValueError(_("One option must be correct, with full marks."))
        return self

    def take(self, sent: Sequence[str], random: Random) -> Response:
        chosen = self._chosen(sent, random)
        if len(chosen) > 1:
            raise InputError(_(self.if_empty))
        return {"option": chosen[0]} if chosen else {}

    def credit(self, response: Response) -> float:
        return float(self.options[response["option"]].fraction) if response else 0.0

    def review(self, response: Response, random: Random) -> list[ReviewedOption]:
        partial = [option.fraction for option in self.options if not is_full(option.fraction)]
        return self._review(list(response.values()), max([0, *partial]), random)


class SomeOf(_Options):
    """The chosen options' fractions add up, to between nothing and full marks."""

    if_empty = N_("Choose at least one answer.")

    all_or_nothing: bool = False  # marks only for exactly the options with a positive fraction

    @model_validator(mode="after")
    def _can_be_answered(self) -> Self:
        best = sum(option.fraction for option in self.options if option.fraction > 0)
        if not (best > 0 if self.all_or_nothing else is_full(best)):
            raise ValueError(_("The correct options must add up to full marks."))
        return self

    def take(self, sent: Sequence[str], random: Random) -> Response:
        chosen = self._chosen(sent, random)
        return {"options": chosen} if chosen else {}

    def credit(self, response: Response) -> float:
        chosen = response.get("options", [])
        if self.all_or_nothing:
            right = {index for index, option in enumerate(self.options) if option.fraction > 0}
            return float(set(chosen) == right)
        return min(max(float(sum(self.options[index].fraction for index in chosen)), 0.0), 1.0)

    def review(self, response: Response, random: Random) -> list[ReviewedOption]:
        return self._review(response.get("options", []), 0, random)


class SingleChoice(BaseQuestion, OneOf):
    type: Literal["single_choice"] = "single_choice"
    options: tuple[Option, ...] = Field(min_length=2, max_length=MOST_PARTS)


class MultipleChoice(BaseQuestion, SomeOf):
    type: Literal["multiple_choice"] = "multiple_choice"
    options: tuple[Option, ...] = Field(min_length=2, max_length=MOST_PARTS)


class TrueFalse(BaseQuestion, Blank):
    field = "choice"
    if_empty = N_("Choose true or false.")

    type: Literal["true_false"] = "true_false"
    answer: bool
    true_feedback: Markdown = ""  # for those who chose "true"
    false_feedback: Markdown = ""

    def ask(self, random: Random) -> list[str]:
        return [_("True"), _("False")]

    def take(self, sent: Sequence[str], random: Random) -> Response:
        return {"answer": sent[0] == "0"} if list(sent) in (["0"], ["1"]) else {}

    def credit(self, response: Response) -> float:
        return float(response.get("answer") is self.answer)

    def review(self, response: Response, random: Random) -> list[ReviewedOption]:
        given = response.get("answer")
        feedback = {True: self.true_feedback, False: self.false_feedback}
        return [
            ReviewedOption(
                text,
                correct=value is self.answer,
                chosen=value is given,
                feedback=feedback[value] if value is given else "",
            )
            for value, text in zip((True, False), self.ask(random), strict=True)
        ]
