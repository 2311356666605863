from concurrent.futures import ThreadPoolExecutor
from threading import Event, Semaphore

import pytest

from courselight.lti.key_sets import FETCH_BURST, SECONDS_PER_FETCH, _KeySet
from courselight.lti.signing import SigningKey
from tests.support.clients import page_of, text_of
from tests.support.lms import student
from tests.support.site import sqlite_only

pytestmark = sqlite_only


def test_keys_are_fetched_once_an_hour(lms, client, clock):
    for minutes in (0, 30, 29, 2):
        clock.advance(minutes=minutes)
        assert lms.launch(client, student()).status_code == 200
    assert len(lms.calls("/lti/jwks")) == 2


def test_a_new_key_works_at_once_and_the_old_one_stops(lms, client):
    lms.launch(client, student())
    old, lms.key = lms.key, SigningKey.generate()
    assert lms.launch(client, student()).status_code == 200
    assert lms.launch(client, student(), key=old).status_code == 401


def test_one_bad_key_id_sent_again_and_again_leaves_room_for_a_rotation(lms, client):
    for _ in range(20):
        assert lms.launch(client, student(), header={"kid": "bad"}).status_code == 401
    lms.key = SigningKey.generate()
    assert lms.launch(client, student()).status_code == 200
    assert len(lms.calls("/lti/jwks")) <= FETCH_BURST


def test_under_a_flood_of_key_ids_a_rotation_is_delayed_and_not_refused(lms, client, clock):
    for number in range(20):
        lms.launch(client, student(), header={"kid": f"bad-{number}"})
    assert len(lms.calls("/lti/jwks")) == FETCH_BURST
    lms.key = SigningKey.generate()
    waiting = page_of(lms.launch(client, student()))
    clock.advance(seconds=int(waiting.find("button")["data-go-on"]))
    again = {field["name"]: field["value"] for field in waiting.find_all("input")}
    assert client.post("/lti/launch", data=again).status_code == 303


@pytest.mark.parametrize(
    "reply", [({"keys": []}, 503), {"error": "down"}, "<html>Maintenance</html>", {"keys": [1]}]
)
def test_a_bad_reply_is_never_kept_as_the_key_set(lms, client, reply):
    lms.replies["/lti/jwks"] = [reply]
    refused = lms.launch(client, student())
    assert (refused.status_code, "could not fetch" in text_of(refused)) == (424, True)
    assert lms.launch(client, student()).status_code == 200


def test_a_key_set_that_keeps_failing_is_not_fetched_for_every_launch(lms, client, clock):
    lms.replies["/lti/jwks"] = [("", 503)] * 2
    assert {lms.launch(client, student()).status_code for _ in range(5)} == {424}
    assert len(lms.calls("/lti/jwks")) == 2
    clock.advance(seconds=SECONDS_PER_FETCH)
    assert lms.launch(client, student()).status_code == 200


def test_known_keys_serve_for_a_day_while_the_key_set_is_down(lms, client, clock):
    lms.launch(client, student())
    lms.replies["/lti/jwks"] = [("", 503)] * 9
    clock.advance(hours=2)
    assert lms.launch(client, student()).status_code == 200
    clock.advance(hours=22, seconds=SECONDS_PER_FETCH)
    assert lms.launch(client, student()).status_code == 424


def test_real_keys_use_up_none_of_the_limit_on_fetches(lms, client):
    for _ in range(FETCH_BURST + 1):
        lms.key = SigningKey.generate()
        assert lms.launch(client, student()).status_code == 200


def test_launches_do_not_all_wait_for_a_key_set_that_hangs(app, lms):
    asked, may_answer, waits = Event(), Event(), []

    class WatchedLock(Semaphore):
        def acquire(self, timeout):
            waits.append(timeout)
            return super().acquire(timeout=timeout)

    key_sets = app.extensions["handshakes"]._key_sets._sets
    key_sets[lms.details.jwks_url] = _KeySet(lock=WatchedLock())

    @lms.app.before_request
    def hang():
        asked.set()
        may_answer.wait(30)

    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(lms.launch, app.test_client(), student())
        assert asked.wait(30)
        later = [lms.launch(app.test_client(), student(name)) for name in ("s2", "s3")]
        may_answer.set()
        assert [one.status_code for one in (first.result(), *later)] == [200, 429, 429]
    assert waits[2] == 0  # or a few launches a second would hold all of the server's threads
