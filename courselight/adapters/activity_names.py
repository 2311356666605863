"""Whose rows those are that have a name but no id."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from unicodedata import normalize

import polars as pl

from courselight.adapters.activity_reading import ReadingOptions
from courselight.i18n import N_, _

SHARED_NAME = N_("no id, and a name that several people have")
UNKNOWN_NAME = N_("no id, and a name that is not on the roster")


@dataclass(frozen=True)
class Named:
    """What became of the rows that have a name but no id."""

    rows: pl.DataFrame  # those with a `learner`, now or before
    dropped: dict[str, int]
    gap: str | None


def learners_by_name(
    rows: pl.DataFrame, people: Mapping[str, str], options: ReadingOptions
) -> Named:
    """Fills in each missing `learner` from its `name`, if exactly one person is called so."""
    nameless = rows.filter(pl.col("learner").is_null())["name"].fill_null("")
    if nameless.is_empty():
        return Named(rows, {}, None)
    bearers = defaultdict(set)
    for lms_id, name in (*options.roster.items(), *people.items()):
        bearers[name_key(name)].add(lms_id)
    ids, refused = {}, defaultdict(list)
    for name in nameless.unique().sort():
        found = bearers[name_key(name)] if name else set()
        if len(found) == 1 or (name and not found and options.names_as_ids):
            ids[name] = min(found, default=name)
        else:
            refused[SHARED_NAME if found else UNKNOWN_NAME].append(name)
    by_name = pl.col("name").replace_strict(ids, default=None, return_dtype=pl.String)
    left_out = [name for names in refused.values() for name in names if name]
    gap = _("Rows without an id could not be matched to one person: %s.") % _some(left_out)
    return Named(
        rows.with_columns(learner=pl.coalesce("learner", by_name)).drop_nulls("learner"),
        {reason: int(nameless.is_in(names).sum()) for reason, names in refused.items()},
        gap if left_out else None,
    )


def name_key(name: str) -> tuple[str, ...]:
    """The same whether the family name comes first or last."""
    return tuple(sorted(normalize("NFKC", name).casefold().replace(",", " ").split()))


def _some(names: list[str]) -> str:
    return ", ".join(names if len(names) <= 10 else [*names[:10], "\N{HORIZONTAL ELLIPSIS}"])
