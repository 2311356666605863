"""Cutting a large page, so that no transaction keeps other writers waiting."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import polars as pl

from courselight.adapters.interface import Page

_ROWS_AT_ONCE = 120_000


def in_portions(
    page: Page, on_progress: Callable[[float], object] = lambda share: None
) -> Iterator[Page]:
    """Whole learners in each. Only the last vouches for a period, so a break claims nothing."""
    if page.rows.height <= _ROWS_AT_ONCE:
        yield page
        return
    sizes = page.rows.group_by("learner").len().sort("learner")
    groups = sizes.group_by(pl.col("len").cum_sum() // _ROWS_AT_ONCE, maintain_order=True)
    portions = groups.agg("learner")["learner"]
    for done, learners in enumerate(portions):
        on_progress(done / len(portions))
        rows = page.rows.filter(pl.col("learner").is_in(learners.implode()))
        yield Page(rows, whole=page.whole and not done)
    yield replace(page, rows=page.rows.clear(), whole=False)
