"""Multiple choice with one right option."""

from dataclasses import dataclass
from random import Random
from typing import Literal, Self

from pydantic import Field, model_validator

from courselight.errors import InputError
from courselight.i18n import _
from courselight.practice.questions.base import BaseQuestion, Fields, FilledMarkdown, Part, Response


class Option(Part):
    text: FilledMarkdown
    correct: bool = False


@dataclass(frozen=True)
class ReviewedOption:
    text: str
    correct: bool
    chosen: bool


class SingleChoice(BaseQuestion):
    type: Literal["single_choice"] = "single_choice"
    options: tuple[Option, ...] = Field(min_length=2, max_length=26)
    shuffle: bool = True  # off where order matters, as with "all of the above"

    @model_validator(mode="after")
    def _can_be_answered(self) -> Self:
        if sum(option.correct for option in self.options) != 1:
            raise ValueError(_("Exactly one option must be correct."))
        if len({option.text for option in self.options}) < len(self.options):
            raise ValueError(_("Two options have the same text."))
        return self

    def ask(self, random: Random) -> list[str]:
        return [self.options[index].text for index in self._order(random)]

    def read(self, fields: Fields, random: Random) -> Response:
        # The form names places on the page, because authors tend to write the right option first.
        options = {str(place): index for place, index in enumerate(self._order(random))}
        match fields.get("choice"):
            case [place] if place in options:
                return {"option": options[place]}
        raise InputError(_("Choose one answer."))

    def mark(self, response: Response) -> float:
        return float(self.options[response["option"]].correct)

    def review(self, response: Response, random: Random) -> list[ReviewedOption]:
        reviewed = [
            ReviewedOption(option.text, option.correct, index == response["option"])
            for index, option in enumerate(self.options)
        ]
        return [reviewed[index] for index in self._order(random)]

    def _order(self, random: Random) -> list[int]:
        order = list(range(len(self.options)))
        if self.shuffle:
            random.shuffle(order)
        return order
