import json
from datetime import timedelta

import jwt
import pytest

from courselight.adapters.canvas.live_events import views_in
from courselight.records.periods import Period
from courselight.records.streams import Stream
from courselight.services.canvas import settings
from courselight.services.canvas.live_events import MAX_EVENT_BYTES
from courselight.store.tables.canvas import CanvasEvent
from tests.support.canvas import (
    PRIVATE,
    UUID,
    clicks_of,
    everything_stored,
    signing_key,
    source_of,
    sync,
)
from tests.support.site import sqlite_only


@pytest.fixture
def post(canvas, app, site):
    # The id in the link's custom variables has been edited to that of another course.
    canvas.install(lms_id="565")
    canvas.launched("11")
    settings.set_live_events(site, canvas.platform_id, UUID, f"{canvas.url}/jwks")

    def post(event):
        body = canvas.signed(event) if isinstance(event, dict) else event
        return app.test_client().post(f"/canvas/events/{canvas.platform_id}", data=body).status_code

    return post


def waiting(site):
    with site.database.read() as session:
        return session.query(CanvasEvent).count()


def as_caliper(event):
    def canvas(**fields):
        return {"extensions": {"com.instructure.canvas": fields}}

    metadata, body = event["metadata"], event["body"]
    account = {name: metadata[name] for name in ("root_account_id", "root_account_uuid")}
    navigation = {
        "action": "NavigatedTo",
        "eventTime": metadata["event_time"],
        "actor": canvas(entity_id=metadata["user_id"], **account),
        "group": canvas(entity_id=metadata["context_id"], context_type="Course"),
        "object": canvas(entity_id=body["asset_id"], asset_type=body["asset_type"]),
    }
    return {"data": [navigation | canvas(**metadata)]}


def test_repeats_and_disorder_in_either_format_count_each_click_once(canvas, post, site, clock):
    first, second = (canvas.event("11", clock.now) for _ in range(2))
    earlier = canvas.event("11", canvas.ago(days=2))
    assert {post(one) for one in (first, first, as_caliper(first), as_caliper(second))} == {204}
    assert not any(private in everything_stored(site) for private in PRIVATE)
    assert clicks_of(sync(canvas)) == {"11": 2}
    assert waiting(site) == 0
    post(first)
    post(earlier)
    records = sync(canvas)
    assert clicks_of(records) == {"11": 3}
    assert set(records.activity.select("item", "kind").rows()) == {("files/9", "attachment")}


@sqlite_only
def test_only_what_canvas_signed_for_this_school_is_let_in(canvas, post, site, clock):
    event = canvas.event("11", clock.now)
    refused = [
        json.dumps(event),
        canvas.signed(event, signing_key("someone else")),
        canvas.signed(event, kid="unknown"),
        jwt.encode(event, None, "none", {"kid": "this-month"}),
        canvas.event("11", clock.now, root_account_uuid="A" * 40),
        b"\xff\x00",
    ]
    assert [post(one) for one in refused] == [403] * 6
    assert post("x" * (MAX_EVENT_BYTES + 1)) == 413
    assert post(canvas.event("11", clock.now, user_id="nobody")) == 400
    settings.set_live_events(site, canvas.platform_id, "", f"{canvas.url}/jwks")
    assert post(event) == 404
    assert waiting(site) == 0


@sqlite_only
def test_what_is_not_a_click_in_our_course_is_acknowledged_and_dropped(canvas, post, site, clock):
    others = [
        {"course": "565"},
        {"context_type": "Group"},
        {"real_user_id": "21070000000000007"},
        {"user_id": None},
        {"event_name": "grade_change"},
        {"hostname": "school.beta.instructure.com"},
        {"context_id": "99990000000000144"},
        {"event_time": "2999-01-01T00:00:00Z"},
    ]
    assert {post(canvas.event("11", clock.now, **other)) for other in others} == {204}
    assert waiting(site) == 0


@sqlite_only
def test_canvas_is_asked_to_retry_while_its_keys_are_out_of_reach(canvas, post, clock):
    canvas.replies["/jwks"] = [("", 502)]
    assert post(canvas.event("11", clock.now)) == 503
    clock.advance(minutes=1)
    assert post(canvas.event("11", clock.now)) == 204


@sqlite_only
def test_a_silence_of_the_whole_school_is_unknown_time(canvas, post, clock):
    began = clock.now
    for hours in (0, 6, 30, 1):
        clock.advance(hours=hours)
        post(canvas.event("11", clock.now, course="565"))
        sync(canvas)
    assert source_of(canvas, "canvas_live_events").feeds[Stream.EVENTS].periods == [
        Period(began, began + timedelta(hours=6)),
        Period(canvas.ago(hours=1), clock.now),
    ]
    clock.advance(days=1)
    sync(canvas)
    assert "stopped sending" in source_of(canvas, "canvas_live_events").gaps[0]


@sqlite_only
def test_a_user_from_another_school_keeps_their_global_id(canvas, clock):
    (view,) = views_in(canvas.event("11", clock.now, user_id="99990000000000011"))
    assert (view.user, view.course) == ("99990000000000011", "144")


@sqlite_only
def test_the_examples_in_canvass_documentation_are_read(shared, database_url):
    def read(name):
        return views_in(json.loads((shared / "samples/public/events" / name).read_text()))

    (view,) = read("live_asset_accessed_course.json")
    assert (view.course, view.user, view.asset) == ("144", "1", (None, "assignments"))
    assert read("caliper_logged_in.json") == []
