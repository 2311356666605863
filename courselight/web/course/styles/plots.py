"""Where the marks of the plots go. Places are percentages of a plot's width or height."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from courselight.analytics.styles.results import Push, Reading

_MOST_DOTS = 120
_GOLDEN = 0.618  # steps of this size spread dots evenly, and the same way every time


def place(value: float, reach: float = 1.0) -> float:
    return round(50 + 48 * value / reach, 1)


@dataclass(frozen=True)
class Segment:
    number: int  # its row in the table
    push: Push
    left: float
    width: float


@dataclass(frozen=True)
class Force:
    base: float
    result: float
    segments: list[Segment]


def force(reading: Reading) -> Force:
    """Pushes towards each pole are laid end to end, and meet at the student's leaning."""
    result, spans = reading.leaning or 0.0, []
    ends = {True: result, False: result}  # of the pushes to the right, and of those to the left
    for number, push in enumerate(reading.strongest, 1):
        near = ends[push.value > 0]
        far = ends[push.value > 0] = near - push.value
        spans.append((number, push, min(near, far), max(near, far)))
    reach = max(1.0, *map(abs, ends.values()))
    segments = [
        Segment(
            number, push, place(left, reach), round(place(right, reach) - place(left, reach), 1)
        )
        for number, push, left, right in spans
    ]
    return Force(place(reading.base, reach), place(result, reach), segments)


@dataclass(frozen=True)
class Swarm:
    """One habit's row of a summary plot."""

    name: str
    dots: list[tuple[float, int, str]]  # across, down, and "less", "usual" or "more"
    weight: float  # the mean size of its pushes
    if_less: float | None  # the mean push for those who do it less than the class
    if_more: float | None


def summary(habits: Sequence[Sequence[Push]]) -> list[Swarm]:
    reach = max((abs(push.value) for pushes in habits for push in pushes), default=0) or 1.0
    return [_swarm(sorted(pushes, key=lambda push: push.value), reach) for pushes in habits]


def _swarm(pushes: Sequence[Push], reach: float) -> Swarm:
    by_level = defaultdict(list)
    for push in pushes:
        by_level[push.level].append(push.value)
    means = {level: fmean(values) for level, values in by_level.items()}
    dots = [
        (place(push.value, reach), round(15 + 70 * (number * _GOLDEN % 1)), push.level)
        for number, push in enumerate(pushes[:: -(-len(pushes) // _MOST_DOTS)])
    ]
    weight = fmean([abs(push.value) for push in pushes])
    return Swarm(pushes[0].name, dots, weight, means.get("less"), means.get("more"))
