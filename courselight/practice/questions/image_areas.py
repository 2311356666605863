"""Placing markers on the right areas of an image."""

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
    FilledLine,
    Line,
    Part,
    Response,
)
from courselight.practice.questions.figures import Figure, Point, Shape


class Area(Part):
    label: Line = ""  # of the marker that belongs here. Several areas may share one.
    shapes: tuple[Shape, ...] = Field(min_length=1, max_length=20)  # any of them will do


@dataclass(frozen=True)
class AskedFigure:
    figure: Figure
    labels: list[str]
    some_spare: bool


@dataclass(frozen=True)
class ReviewedMarker:
    label: str
    at: Point | None
    right: bool
    belongs_at: Point | None  # unless it is right, or a distractor


@dataclass(frozen=True)
class ReviewedFigure:
    figure: Figure
    markers: list[ReviewedMarker]
    areas: tuple[Area, ...]


class ImageAreas(BaseQuestion):
    """The credit is the areas hit, over the number of areas or of markers placed if greater."""

    type: Literal["image_areas"] = "image_areas"
    figure: Figure
    areas: tuple[Area, ...] = Field(min_length=1, max_length=MOST_PARTS)
    distractors: tuple[FilledLine, ...] = Field(default=(), max_length=MOST_PARTS)  # belong nowhere

    @property
    def labels(self) -> list[str]:
        """One for each marker. The order says nothing about which are distractors."""
        return sorted([*(area.label for area in self.areas), *self.distractors])

    def ask(self, random: Random) -> AskedFigure:
        return AskedFigure(self.figure, self.labels, bool(self.distractors))

    def read(self, fields: Fields, random: Random) -> Response:
        points = [self._point(fields, marker) for marker in range(len(self.labels))]
        if not any(points):
            raise InputError(_("Place at least one marker on the image."))
        return {"points": points}

    def credit(self, response: Response) -> float:
        points = response.get("points", [])
        return len(self._hits(points)) / max(len(self.areas), sum(map(bool, points)))

    def review(self, response: Response, random: Random) -> ReviewedFigure:
        points = response.get("points") or [None] * len(self.labels)
        hits = self._hits(points)
        missed = [area for index, area in enumerate(self.areas) if index not in hits]
        markers = []
        for marker, (label, point) in enumerate(zip(self.labels, points, strict=True)):
            right = marker in hits.values()
            home = None if right else next((area for area in missed if area.label == label), None)
            if home:
                missed.remove(home)
            centre = home.shapes[0].centre if home else None
            markers.append(ReviewedMarker(label, point and tuple(point), right, centre))
        return ReviewedFigure(self.figure, markers, self.areas)

    def _point(self, fields: Fields, marker: int) -> list[float] | None:
        """The form speaks in per cent of the image, which is shown at any size."""
        sent = ["".join(fields.get(f"{axis}{marker}", ())) for axis in "xy"]
        if not any(sent):
            return None
        try:
            x, y = map(float, sent)
        except ValueError:
            x = y = -1
        if not (0 <= x <= 100 and 0 <= y <= 100):
            raise InputError(_("A marker needs two numbers from 0 to 100."))
        return [x * self.figure.width / 100, y * self.figure.height / 100]

    def _hits(self, points: list[list[float] | None]) -> dict[int, int]:
        """The marker of each area that is hit. Where areas overlap, as many as can be."""
        covered = [
            [
                index
                for index, area in enumerate(self.areas)
                if point and area.label == label and any(one.holds(*point) for one in area.shapes)
            ]
            for label, point in zip(self.labels, points, strict=False)
        ]
        holder: dict[int, int] = {}

        def seat(marker: int, tried: set[int]) -> bool:
            for area in covered[marker]:
                if area not in tried:
                    tried.add(area)
                    if area not in holder or seat(holder[area], tried):
                        holder[area] = marker
                        return True
            return False

        for marker in range(len(covered)):
            seat(marker, set())
        return holder
