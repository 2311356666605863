"""Giving each of several things, or places on an image, its partner."""

from dataclasses import dataclass
from random import Random
from typing import Literal, Self

from pydantic import Field, model_validator

from courselight.errors import InputError
from courselight.i18n import _
from courselight.practice.questions.base import (
    MOST_PARTS,
    BaseQuestion,
    Fields,
    FilledMarkdown,
    Markdown,
    Part,
    Response,
    shuffled,
)
from courselight.practice.questions.choices import ReviewedOption
from courselight.practice.questions.figures import Figure, Point
from courselight.practice.questions.gaps import ShownGap


class Pair(Part):
    left: Markdown = ""
    right: FilledMarkdown
    at: Point | None = None  # where its number stands on the figure
    group: int = 1  # it is offered the partners and distractors of its own group
    feedback: Markdown = ""  # for those who got it wrong


class Distractor(Part):
    text: FilledMarkdown
    group: int = 1


@dataclass(frozen=True)
class ShownPair:
    left: str
    at: Point | None
    gap: ShownGap


@dataclass(frozen=True)
class ShownPairs:
    figure: Figure | None
    pairs: list[ShownPair]


class Matching(BaseQuestion):
    """Each pair earns an equal share. Several may have the same partner."""

    type: Literal["matching"] = "matching"
    pairs: tuple[Pair, ...] = Field(min_length=1, max_length=MOST_PARTS)
    distractors: tuple[Distractor, ...] = Field(default=(), max_length=MOST_PARTS)
    shuffle: bool = True  # the left sides. The partners always are.
    figure: Figure | None = None

    @model_validator(mode="after")
    def _can_be_answered(self) -> Self:
        if not all(pair.left or (pair.at and self.figure) for pair in self.pairs):
            raise ValueError(_("Each pair needs a left side, or a place on the image."))
        if len(self._partners()) < 2:
            raise ValueError(_("There must be at least two answers to choose from."))
        return self

    def ask(self, random: Random) -> ShownPairs:
        return ShownPairs(
            self.figure,
            [
                self._shown(index, ShownGap(number, "choice", offered))
                for number, index, offered in self._rows(random)
            ],
        )

    def read(self, fields: Fields, random: Random) -> Response:
        given: list[str | None] = [None] * len(self.pairs)
        for number, index, offered in self._rows(random):
            places = {str(place): text for place, text in enumerate(offered)}
            given[index] = places.get("".join(fields.get(f"gap{number}", ())[:1]))
        if not any(given):
            raise InputError(_("Answer at least one part."))
        return {"partners": given}

    def credit(self, response: Response) -> float:
        given = zip(self.pairs, self._given(response), strict=True)
        return sum(pair.right == partner for pair, partner in given) / len(self.pairs)

    def review(self, response: Response, random: Random) -> ShownPairs:
        given, rows = self._given(response), []
        for number, index, offered in self._rows(random):
            pair, partner = self.pairs[index], given[index]
            options = [
                ReviewedOption(
                    text,
                    correct=text == pair.right,
                    chosen=text == partner,
                    feedback=pair.feedback if text == partner != pair.right else "",
                )
                for text in offered
            ]
            gap = ShownGap(number, "choice", options, float(partner == pair.right))
            rows.append(self._shown(index, gap))
        return ShownPairs(self.figure, rows)

    def _given(self, response: Response) -> list[str | None]:
        return response.get("partners") or [None] * len(self.pairs)

    def _shown(self, index: int, gap: ShownGap) -> ShownPair:
        return ShownPair(self.pairs[index].left, self.pairs[index].at, gap)

    def _partners(self) -> list[tuple[int, str]]:
        right = [(pair.group, pair.right) for pair in self.pairs]
        return list(dict.fromkeys(right + [(one.group, one.text) for one in self.distractors]))

    def _rows(self, random: Random) -> list[tuple[int, int, list[str]]]:
        """For each row of the page: its number, its pair's index, and what it offers."""
        partners = self._partners()
        random.shuffle(partners)
        return [
            (number, index, [text for group, text in partners if group == self.pairs[index].group])
            for number, index in enumerate(shuffled(len(self.pairs), random, self.shuffle), start=1)
        ]
