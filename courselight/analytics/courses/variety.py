"""Keeping a short list from serving only one of a student's interests. Pages use this too."""

from collections import Counter
from collections.abc import Collection, Sequence

SHOWN = 5


def interests_in(categories: Sequence[str | None]) -> set[str]:
    """The categories of a scattered history. One that has a main subject gives none."""
    counts = Counter(category for category in categories if category)
    return set(counts) if 3 * max(counts.values(), default=0) <= 2 * counts.total() else set()


def varied(categories: Sequence[str | None], interests: Collection[str], shown: int) -> list[int]:
    """A new order for a ranking, whose first `shown` cover two interests where it has two."""
    order = list(range(len(categories)))
    firsts = sorted(categories.index(one) for one in interests if one in categories)[:2]
    if len(interests) < 2 or shown < 2 or not firsts or firsts[-1] < shown:
        return order
    others = [place for place in order if place not in firsts]
    room = shown - len(firsts)
    return sorted(others[:room] + firsts) + others[room:]
