"""Putting items in order."""

from dataclasses import dataclass
from random import Random
from typing import Literal

from pydantic import Field

from courselight.errors import InputError
from courselight.i18n import _
from courselight.practice.questions.base import (
    MOST_PARTS,
    BaseQuestion,
    Fields,
    FilledMarkdown,
    Response,
)
from courselight.practice.questions.order_grading import Grading, grade_order


@dataclass(frozen=True)
class ReviewedOrder:
    given: list[tuple[str, bool]]  # each item, and whether it is in its right place
    expected: list[str]


class Sequencing(BaseQuestion):
    type: Literal["sequencing"] = "sequencing"
    items: tuple[FilledMarkdown, ...] = Field(min_length=2, max_length=MOST_PARTS)  # in order
    grading: Grading = Grading.POSITION
    sample: int | None = Field(default=None, ge=2)  # ask only so many, drawn anew for each showing
    contiguous: bool = False  # whether those follow one another

    def ask(self, random: Random) -> list[str]:
        return [self.items[index] for index in self._shown(random)]

    def read(self, fields: Fields, random: Random) -> Response:
        shown = self._shown(random)
        rows = {"".join(fields.get(f"place{row}", ())): index for row, index in enumerate(shown)}
        places = [str(place) for place in range(1, len(shown) + 1)]
        if rows.keys() != set(places):
            raise InputError(_("Give each item a place of its own."))
        return {"order": [rows[place] for place in places]}

    def credit(self, response: Response) -> float:
        return grade_order(self._ranks(response["order"]), self.grading) if response else 0.0

    def review(self, response: Response, random: Random) -> ReviewedOrder:
        expected = [self.items[index] for index in sorted(self._shown(random))]
        given = [self.items[index] for index in response.get("order", ())]
        return ReviewedOrder(
            [(text, text == expected[place]) for place, text in enumerate(given)], expected
        )

    def _ranks(self, order: list[int]) -> list[int]:
        """Items with the same text can stand for each other."""
        places: dict[str, list[int]] = {}
        for place, index in enumerate(sorted(order)):
            places.setdefault(self.items[index], []).append(place)
        return [places[self.items[index]].pop(0) for index in order]

    def _shown(self, random: Random) -> list[int]:
        total = len(self.items)
        count = min(self.sample or total, total)
        start = random.randint(0, total - count)
        shown = random.sample(
            range(start, start + count) if self.contiguous else range(total), count
        )
        # Of two items, "never already in order" would tell the answer.
        while count > 2 and shown == sorted(shown):
            random.shuffle(shown)
        return shown
