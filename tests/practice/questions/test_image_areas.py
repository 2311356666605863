from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from courselight.practice.questions.figures import Circle, Figure, Polygon, Rectangle
from courselight.practice.questions.image_areas import Area, ImageAreas
from tests.support.questions import PICTURE, one_of_each

SMALL = st.integers(0, 8)


def mark(question, *percents):
    fields = {
        f"{axis}{marker}": [str(value)]
        for marker, point in enumerate(percents)
        for axis, value in zip("xy", point, strict=False)
    }
    return question.mark(question.read(fields, Random(0)))


@given(SMALL, SMALL, st.integers(1, 4), st.integers(1, 4), SMALL, SMALL, st.sampled_from([1, -1]))
def test_a_polygon_holds_what_the_same_rectangle_does(left, top, width, height, x, y, direction):
    corners = [(left, top), (left + width, top), (left + width, top + height), (left, top + height)]
    rectangle = Rectangle(x=left, y=top, width=width, height=height)
    assert Polygon(points=corners[::direction]).holds(x, y) == rectangle.holds(x, y)


def test_the_notch_of_a_polygon_and_the_corners_around_a_circle_are_outside():
    arrow = Polygon(points=[(0, 0), (10, 5), (0, 10), (4, 5)])
    assert [arrow.holds(x, 5) for x in (2, 4, 7, 11)] == [False, True, True, False]
    assert [Circle(x=0, y=0, radius=5).holds(x, 4) for x in (3, 4)] == [True, False]


BOX, DISC, NOWHERE = (70, 50), (25, 50), (1, 1)


@pytest.mark.parametrize(
    ("placed", "expected"),
    [([BOX, DISC], 1), ([BOX], 1 / 2), ([DISC, BOX], 0), ([BOX, DISC, NOWHERE], 2 / 3)],
)
def test_hits_count_against_the_areas_or_the_markers_placed(placed, expected):
    assert mark(one_of_each()["image_areas"], *placed) == expected


def test_two_markers_of_one_label_need_an_area_each_even_where_they_overlap():
    areas = [Area(shapes=[Circle(x=200, y=120, radius=radius)]) for radius in (100, 10)]
    question = ImageAreas(prompt="?", figure=PICTURE.figure(), areas=areas)
    inner, outer = (50, 50), (60, 50)
    assert [mark(question, inner, outer), mark(question, outer, outer)] == [1, 0.5]


@pytest.mark.parametrize("side", ["width", "height"])
def test_a_figure_is_no_larger_than_an_image_can_be(side):
    sizes = {"width": 400, "height": 240, side: 10**400}
    with pytest.raises(ValidationError, match=side):
        Figure(image=PICTURE.reference, alt="Shapes", **sizes)
