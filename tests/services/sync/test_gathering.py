import polars as pl
import pytest

from courselight.adapters.interface import Page
from courselight.errors import PassingError
from courselight.services.sync.gathering import LONG_PAGE, gathered


def page(number, rows=5 * LONG_PAGE, **more):
    ids = pl.int_range(number * rows, (number + 1) * rows, eager=True)
    events = pl.DataFrame({"id": ids.cast(pl.String), "learner": (ids % 90).cast(pl.String)})
    return Page(events, {"after": number}, dropped={"staff": 2}, **more)


def test_a_long_log_is_stored_by_learner_and_its_cursor_last():
    given, last = [page(number) for number in range(6)], page(6, gap="It ends early.")
    *portions, closing, final = gathered([*given, last])

    stored = pl.concat(one.rows for one in portions)
    assert stored.sort("id").equals(pl.concat(one.rows for one in given).sort("id"))
    assert len(portions) > 1
    assert sum(one.rows["learner"].n_unique() for one in portions) == 90
    assert {one.cursor for one in portions} == {None}
    assert (closing.cursor, closing.dropped) == ({"after": 5}, {"staff": 12})
    assert final is last


def test_what_came_before_a_failure_is_still_stored():
    def failing():
        yield from (page(0), page(1))
        raise PassingError("Moodle went away.")

    pages = gathered(failing())
    together = next(pages)
    assert (together.rows.height, together.cursor) == (10 * LONG_PAGE, {"after": 1})
    with pytest.raises(PassingError):
        next(pages)


def test_short_pages_and_clicks_without_ids_pass_as_they_are():
    unnamed = Page(page(0).rows.drop("id"), {"after": 0})
    given = [page(0, rows=5), unnamed, unnamed]
    assert [id(one) for one in gathered(given)] == [id(one) for one in given]
