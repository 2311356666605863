"""Numbers, percentages and shapes as an author writes them. Writing and reading loses nothing."""

import re
from decimal import Decimal

from courselight.errors import InputError
from courselight.i18n import _
from courselight.practice.questions.figures import Circle, Point, Polygon, Rectangle, Shape
from courselight.practice.questions.numerals import read_quantity

_COORDINATE = re.compile(r"-?[0-9]+(?:\.[0-9]+)?(?:e[+-]?[0-9]+)?")


def write_number(value: float) -> str:
    return repr(float(value)).removesuffix(".0")


def read_number(text: str, unit: str = "") -> float:
    quantity = read_quantity(text)
    if quantity is None or quantity.unit not in ("", unit):
        raise InputError(_("“%s” is not a number.") % text.strip())
    if len(quantity.readings) > 1:
        advice = _("The comma in “%s” can be read in two ways. Use a point, or leave it out.")
        raise InputError(advice % text.strip())
    return quantity.readings[0]


def write_percent(fraction: float) -> str:
    return f"{(Decimal(repr(fraction)) * 100).normalize():f}"


def read_percent(text: str, default: float) -> float:
    if not text.strip():
        return default
    if abs(read_number(text, "%")) > 100:
        raise InputError(_("Marks run from -100%% to 100%%, so “%s” is too much.") % text.strip())
    try:
        return float(Decimal(text) / 100)  # exact even where the percentage has no exact float
    except ArithmeticError:
        return read_number(text, "%") / 100


def write_point(point: Point) -> str:
    return ",".join(map(write_number, point))


def read_point(text: str) -> Point:
    match _coordinates(text):
        case [x, y]:
            return x, y
    raise InputError(_("A place is two numbers, such as 120,80."))


def write_shape(shape: Shape) -> str:
    match shape:
        case Rectangle():
            parts = [write_point((shape.x, shape.y)), write_point((shape.width, shape.height))]
        case Circle():
            parts = [write_point(shape.centre), write_number(shape.radius)]
        case Polygon():
            parts = list(map(write_point, shape.points))
    return " ".join(parts)


def read_shape(line: str) -> Shape:
    """The count of numbers tells which shape it is."""
    match numbers := _coordinates(line):
        case [x, y, radius] if radius > 0:
            return Circle(x=x, y=y, radius=radius)
        case [x, y, width, height] if width > 0 and height > 0:
            return Rectangle(x=x, y=y, width=width, height=height)
    if len(numbers) < 6 or len(numbers) % 2:
        raise InputError(_("“%s” is not a circle, a rectangle or a polygon.") % line.strip())
    return Polygon(points=tuple(zip(numbers[::2], numbers[1::2], strict=True)))


def _coordinates(text: str) -> list[float]:
    return list(map(float, _COORDINATE.findall(text)))
