"""Storing a long log by learner, though it arrives by time.

A learner's week is stored as one row. In a large class a page of the log is a day or less, so page
after page would rewrite the same rows, at a cost that grows with the square of the class.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

import polars as pl

from courselight.adapters.interface import Page
from courselight.errors import CourselightError
from courselight.services.sync.portions import in_portions

LONG_PAGE = 10_000  # rows
_MOST_HELD = 1_000_000


def gathered(pages: Iterable[Page]) -> Iterator[Page]:
    """The same events, and the same cursor wherever the source stops."""
    held: list[Page] = []
    try:
        for page in pages:
            if not _can_wait(page):
                yield from _release(held)
                yield page
                continue
            held.append(page)
            if sum(one.rows.height for one in held) >= _MOST_HELD:
                yield from _release(held)
    except CourselightError:
        yield from _release(held)
        raise
    yield from _release(held)


def _can_wait(page: Page) -> bool:
    """Without ids, a click that two pages repeat could not be told from two clicks."""
    has_ids = "id" in page.rows.columns and not page.rows["id"].has_nulls()
    is_mid_pass = page.cursor is not None and not (page.whole or page.covers or page.gap)
    return page.rows.height >= LONG_PAGE and has_ids and is_mid_pass


def _release(held: list[Page]) -> Iterator[Page]:
    if held:
        rows = pl.concat(page.rows for page in held)
        dropped = sum((Counter(page.dropped) for page in held), Counter[str]())
        together = replace(held[-1], rows=rows, dropped=dropped)
        held.clear()
        yield from in_portions(together)
