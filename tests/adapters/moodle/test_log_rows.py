from datetime import UTC, datetime

import polars as pl
import pytest

from courselight.adapters.interface import OWN_LINK, Page, rows_of
from courselight.adapters.moodle import log_rows
from courselight.adapters.moodle.log_rows import clicks_of
from courselight.records.streams import Stream

NOON = datetime(2027, 1, 2, 12, tzinfo=UTC)
PAGE_VIEW = {
    "id": 71,
    "time": NOON,
    "userid": 5,
    "realuserid": None,
    "origin": "web",
    "eventname": r"\mod_page\event\course_module_viewed",
    "contextinstanceid": 2,
    "anonymous": 0,
}


def log(**changes):
    return pl.DataFrame([PAGE_VIEW | changes])


def test_a_view_becomes_an_event_that_a_page_can_hold():
    events = rows_of(Page(clicks_of(log()).events), Stream.EVENTS)
    assert events.drop("count").rows() == [("5", NOON, "2", "page", "71")]


@pytest.mark.parametrize(
    ("changes", "item", "kind"),
    [
        ({"origin": "ws"}, "2", "page"),
        ({"eventname": r"\mod_hvp\event\course_module_viewed"}, "2", "hvp"),
        ({"eventname": r"\mod_forum\event\post_created"}, "2", "forum:post"),
        ({"eventname": r"\core\event\course_viewed"}, None, "course"),
    ],
)
def test_acts_get_their_item_and_kind(changes, item, kind):
    assert clicks_of(log(**changes)).events.select("item", "kind").rows() == [(item, kind)]


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"origin": "cli"}, log_rows.NOT_IN_PERSON),
        ({"origin": "restore"}, log_rows.NOT_IN_PERSON),
        ({"userid": -1}, log_rows.NO_USER),
        ({"userid": 0}, log_rows.NO_USER),
        ({"realuserid": 2}, log_rows.LOGGED_IN_AS),
        ({"anonymous": 1}, log_rows.ANONYMOUS),
        ({"eventname": r"\core\event\user_graded"}, log_rows.NOT_AN_ACT),
        ({"eventname": r"\mod_forum\event\assessable_uploaded"}, log_rows.NOT_AN_ACT),
        ({"contextinstanceid": 15}, OWN_LINK),
    ],
)
def test_a_row_that_does_not_count_is_dropped_with_its_reason(changes, reason):
    clicks = clicks_of(log(**changes), own_links={"15"})
    assert (clicks.events.height, clicks.dropped) == (0, {reason: 1})


def test_an_empty_log_gives_no_events():
    clicks = clicks_of(log().clear())
    assert (clicks.events.height, clicks.dropped) == (0, {})
