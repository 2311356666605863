"""A course's material in the terms of the twelve features, and what a student might open next."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import polars as pl

from courselight.analytics.styles.results import Ground, Suggestion
from courselight.analytics.styles.vocabulary import RULES
from courselight.records.activity_classes import style_feature
from courselight.records.anonymity import SMALLEST_GROUP

_USES = ("", ":attempt", ":review", ":response", ":post")
_KEPT = 10  # more than a page shows, so that style has equals to order


def item_features(items: pl.DataFrame) -> dict[str, tuple[str, ...]]:
    """What can be done with each item that students see, in the course's order."""
    kind = pl.col("kind")
    uses = (pl.when(kind.str.contains(":")).then(kind).otherwise(kind + use) for use in _USES)
    features = pl.concat_list(style_feature(use).cast(pl.String) for use in uses)
    shown = items.filter(pl.col("visible").ne_missing(False)).sort("position", "item")
    return {
        item: tuple(sorted(set(filter(None, found))))
        for item, found in shown.select("item", features).iter_rows()
    }


def material_mix(material: Iterable[Sequence[str]]) -> dict[str, list[int]]:
    """How many items or questions the rules count towards each pole."""
    mix = {dimension: [0, 0] for dimension in RULES}
    for features in material:
        for dimension, rule in RULES.items():
            for side in {rule[feature] for feature in features if feature in rule}:
                mix[dimension][side > 0] += 1
    return mix


def suggest(
    learners: Sequence[str], items: dict[str, tuple[str, ...]], opened: Iterable[tuple[str, str]]
) -> dict[str, list[Suggestion]]:
    """Chosen by what the class and the student have opened. Style plays no part."""
    readers: dict[str, set[str]] = defaultdict(set)
    for learner, item in opened:
        readers[item].add(learner)
    usable = sorted((item for item in items if items[item]), key=lambda item: -len(readers[item]))

    shared = [item for item in usable if len(readers[item]) >= SMALLEST_GROUP]
    rare = usable[len(shared) :]

    def best_first(learner: str) -> Iterator[Suggestion]:
        for item in (item for item in shared if learner not in readers[item]):
            most = 2 * len(readers[item]) > len(learners)
            yield Suggestion(item, items[item], Ground.MOST_OPENED if most else Ground.SOME_OPENED)
        for item in (item for item in usable if learner in readers[item]):
            yield Suggestion(item, items[item], Ground.OPENED_BEFORE)
        for item in (item for item in rare if learner not in readers[item]):
            yield Suggestion(item, items[item], Ground.IN_THE_COURSE)

    return {learner: list(islice(best_first(learner), _KEPT)) for learner in learners}
