"""Recognising an item in another run of its course, where it has another id."""

from collections import Counter
from collections.abc import Iterable


def lasting_names(items: Iterable[tuple[str, str | None, str | None]]) -> dict[str, str]:
    """By id, from the id, kind and title of each item in the course's order.

    Many courses have a "Lecture slides" in every section, so namesakes are told apart by order.
    """
    seen: Counter[str] = Counter()
    names = {}
    for item, kind, title in items:
        if title:
            name = "/".join(" ".join(part.casefold().split()) for part in (kind or "", title))
            seen[name] += 1
            names[item] = f"{name}/{seen[name]}"
    return names
