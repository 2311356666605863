"""A text with gaps to type in or choose for. `[[1]]` in the prompt is the first gap."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import Annotated, Literal, Self

from markupsafe import Markup
from pydantic import Field, model_validator

from courselight.errors import InputError
from courselight.i18n import _
from courselight.practice.markdown import render
from courselight.practice.markup import change_words
from courselight.practice.questions.base import MOST_PARTS, BaseQuestion, Fields, Part, Response
from courselight.practice.questions.choices import OneOf, SomeOf
from courselight.practice.questions.numeric import Number
from courselight.practice.questions.short_answer import Words

MARKER = re.compile(r"\[\[([1-9][0-9]{0,2})\]\]")
_STAND_IN = re.compile("\ue000([0-9]+)\ue001")
_BRACKETS = str.maketrans("\ue000\ue001", "[]")


class _Weighted(Part):
    weight: float = Field(default=1, ge=0, le=1e6)


class TextGap(_Weighted, Words):
    kind: Literal["text"] = "text"


class NumberGap(_Weighted, Number):
    kind: Literal["number"] = "number"


class ChoiceGap(_Weighted, OneOf):
    kind: Literal["choice"] = "choice"


class MultipleChoiceGap(_Weighted, SomeOf):
    kind: Literal["choices"] = "choices"


Gap = Annotated[TextGap | NumberGap | ChoiceGap | MultipleChoiceGap, Field(discriminator="kind")]


@dataclass(frozen=True)
class ShownGap:
    number: int
    kind: str
    shown: object  # what the gap's own `ask` or `review` returns
    mark: float | None = None  # once it is answered


@dataclass(frozen=True)
class GappedText:
    text: str
    gaps: list[ShownGap]

    @property
    def pieces(self) -> list[Markup | ShownGap]:
        """The text as HTML, and the gaps in their places. One that has no place comes last."""
        waiting = {str(gap.number): gap for gap in self.gaps}

        def stand_in(marker: re.Match[str]) -> str:
            return f"\ue000{marker[1]}\ue001" if marker[1] in waiting else marker[0]

        # Markdown would take "[[1]](s)" for a link. A control cannot stand in a formula or a tag.
        html = str(render(MARKER.sub(stand_in, self.text)))
        html = change_words(html, lambda words: _STAND_IN.sub("\0\\1\0", words), but_in={"math"})
        pieces: list[Markup | ShownGap] = []
        for index, piece in enumerate(html.translate(_BRACKETS).split("\0")):
            is_gap = index % 2 and piece in waiting
            pieces.append(waiting.pop(piece) if is_gap else Markup(piece))
        return [*pieces, *waiting.values()]


class Gaps(BaseQuestion):
    """Each gap earns its share of the weights."""

    type: Literal["gaps"] = "gaps"
    gaps: tuple[Gap, ...] = Field(min_length=1, max_length=MOST_PARTS)

    @model_validator(mode="after")
    def _has_a_place_for_each_gap(self) -> Self:
        markers = MARKER.findall(self.prompt)
        for number in range(1, len(self.gaps) + 1):
            if markers.count(str(number)) != 1:
                raise ValueError(_("The text must hold [[%d]] exactly once.") % number)
        if not any(gap.weight for gap in self.gaps):
            raise ValueError(_("At least one gap needs a weight above 0."))
        return self

    @property
    def stem(self) -> str:
        return MARKER.sub("…", self.prompt)

    def ask(self, random: Random) -> GappedText:
        gaps = [ShownGap(number, gap.kind, gap.ask(own)) for number, gap, own in self._each(random)]
        return GappedText(self.prompt, gaps)

    def read(self, fields: Fields, random: Random) -> Response:
        taken = [
            gap.take(fields.get(f"gap{number}", ()), own) for number, gap, own in self._each(random)
        ]
        if not any(taken):
            raise InputError(_("Answer at least one part."))
        return {"gaps": taken}

    def credit(self, response: Response) -> float:
        given = zip(self.gaps, self._given(response), strict=True)
        earned = sum(gap.weight * gap.credit(part) for gap, part in given)
        return earned / sum(gap.weight for gap in self.gaps)

    def review(self, response: Response, random: Random) -> GappedText:
        given = zip(self._each(random), self._given(response), strict=True)
        gaps = [
            ShownGap(number, gap.kind, gap.review(part, own), gap.mark(part))
            for (number, gap, own), part in given
        ]
        return GappedText(self.prompt, gaps)

    def _given(self, response: Response) -> list[Response]:
        return response.get("gaps") or [{} for _gap in self.gaps]

    def _each(self, random: Random) -> Iterator[tuple[int, Gap, Random]]:
        for number, gap in enumerate(self.gaps, start=1):
            yield number, gap, Random(random.getrandbits(64))
