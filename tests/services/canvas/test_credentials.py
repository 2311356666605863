from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest

from courselight.adapters.canvas import replies
from courselight.adapters.canvas.client import RefusedError
from courselight.errors import LastingError, PassingError
from courselight.services.canvas import settings
from courselight.services.canvas.courses import own_token
from courselight.services.canvas.credentials import client_for
from courselight.store.database import Database
from courselight.store.tables.canvas import CanvasTurn
from tests.support.canvas import CLIENT_ID, CLIENT_SECRET
from tests.support.factories import stored
from tests.support.site import sqlite_only


@pytest.fixture(autouse=True)
def _connected(canvas):
    canvas.install()
    canvas.connect()


def token_of(canvas):
    with canvas.site.database.read() as session:
        return own_token(session, canvas.ours.id, canvas.teacher.person_id)


def ask(canvas, site=None, path="courses/144"):
    with closing(client_for(site or canvas.site, token_of(canvas))) as client:
        return client.get(replies.Course, path).name


def test_workers_take_turns_and_refresh_once_between_them(canvas, site, clock, database_url):
    def work(_):
        with closing(Database(database_url)) as database:
            return ask(canvas, replace(site, database=database))

    clock.advance(hours=2)
    canvas.pause = 0.05
    with ThreadPoolExecutor(4) as workers:
        assert list(workers.map(work, range(4))) == ["Algebra"] * 4
    assert (canvas.refreshes, canvas.most_at_once) == (1, 1)


def test_the_turn_of_a_worker_that_crashed_runs_out(canvas, site, clock, monkeypatch):
    monkeypatch.setattr("courselight.services.canvas.turns._PATIENCE_SECONDS", 0.05)
    stored(site, CanvasTurn(token_id=token_of(canvas).id, expires_at=canvas.ago(minutes=-6)))
    with pytest.raises(PassingError, match="busy"):
        ask(canvas)
    clock.advance(minutes=6)
    assert ask(canvas) == "Algebra"


@sqlite_only
def test_the_first_refresh_token_serves_again_and_again(canvas):
    for _ in range(2):
        canvas.access.clear()
        assert ask(canvas) == "Algebra"
    assert canvas.refreshes == 2


@sqlite_only
def test_a_missing_scope_costs_neither_a_refresh_nor_the_token(canvas):
    with pytest.raises(RefusedError, match="lacks the scope"):
        ask(canvas, path="accounts/self")
    assert canvas.refreshes == 0
    assert token_of(canvas).alive


@sqlite_only
def test_an_outage_or_a_mistyped_secret_costs_nobody_their_consent(canvas, site, clock):
    clock.advance(hours=2)
    canvas.replies["/oauth2/token"] = [("", 502)]
    with pytest.raises(PassingError):
        ask(canvas)
    settings.set_developer_key(site, canvas.platform_id, CLIENT_ID, "mistyped")
    with pytest.raises(LastingError, match="developer key"):
        ask(canvas)
    settings.set_developer_key(site, canvas.platform_id, CLIENT_ID, CLIENT_SECRET)
    assert ask(canvas) == "Algebra"
