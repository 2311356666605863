"""An image that is answered on, and shapes on it, in its pixels from the top left."""

import math
from typing import Annotated, Literal

from pydantic import Field

from courselight.practice.markdown import IMAGE_NAME, IMAGE_PATH
from courselight.practice.questions.base import Line, Part

MOST_PIXELS = 25_000_000

Point = tuple[float, float]


class Figure(Part):
    image: str = Field(pattern=f"^{IMAGE_NAME.pattern}$")  # a `Picture.reference`
    width: int = Field(gt=0, le=MOST_PIXELS)
    height: int = Field(gt=0, le=MOST_PIXELS)
    alt: Line = ""

    @property
    def address(self) -> str:
        return IMAGE_PATH + self.image.removeprefix("image:")


class Rectangle(Part):
    kind: Literal["rectangle"] = "rectangle"
    x: float
    y: float
    width: float = Field(gt=0)
    height: float = Field(gt=0)

    @property
    def centre(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2

    def holds(self, x: float, y: float) -> bool:
        return self.x <= x <= self.x + self.width and self.y <= y <= self.y + self.height


class Circle(Part):
    kind: Literal["circle"] = "circle"
    x: float
    y: float
    radius: float = Field(gt=0)

    @property
    def centre(self) -> Point:
        return self.x, self.y

    def holds(self, x: float, y: float) -> bool:
        return math.dist((x, y), self.centre) <= self.radius


class Polygon(Part):
    kind: Literal["polygon"] = "polygon"
    points: tuple[Point, ...] = Field(min_length=3, max_length=200)

    @property
    def centre(self) -> Point:
        xs, ys = zip(*self.points, strict=True)
        return sum(xs) / len(xs), sum(ys) / len(ys)

    def holds(self, x: float, y: float) -> bool:
        """On an edge, or with an odd number of edges to its right."""
        inside = False
        for (x1, y1), (x2, y2) in zip(self.points, self.points[1:] + self.points[:1], strict=True):
            side = (x2 - x1) * (y - y1) - (y2 - y1) * (x - x1)
            if side == 0 and (x - x1) * (x - x2) <= 0 and (y - y1) * (y - y2) <= 0:
                return True
            if (y1 > y) != (y2 > y) and (side > 0) == (y2 > y1):
                inside = not inside
        return inside


Shape = Annotated[Rectangle | Circle | Polygon, Field(discriminator="kind")]
