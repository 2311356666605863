import socket

import pytest
from sqlalchemy import text
from sqlalchemy.exc import OperationalError

from courselight.store.database import Database
from courselight.store.outages import Outage, outage_behind
from courselight.store.tables.practice import Answer
from tests.support.clients import client_of, text_of
from tests.support.factories import enrol, make_course, rows
from tests.support.outages import no_room_for_answers, unreachable
from tests.support.questions import fill_topic


@pytest.mark.parametrize(
    ("outage", "cause"),
    [(unreachable, "cannot reach its database"), (no_room_for_answers, "disk is full")],
)
def test_an_outage_is_named_and_the_same_answer_goes_in_after_it(app, site, caplog, outage, cause):
    course = make_course(site)
    fill_topic(site, course, 2)
    client = client_of(app, enrol(site, course))
    step = f"{client.post(f'/courses/{course.id}/practice/sessions').location}/1"

    with outage(site):
        page = client.post(step, data={"choice": 0})
        by_script = client.post(step, data={"choice": 0}, headers={"Accept": "application/json"})
    assert (page.status_code, by_script.status_code) == (503, 503)
    assert cause in text_of(page)
    assert cause in by_script.json["error"]
    assert "Traceback" not in caplog.text
    assert not rows(site, Answer)
    assert client.post(step, data={"choice": 0}).status_code == 303
    assert len(rows(site, Answer)) == 1


def test_a_fault_of_ours_is_not_passed_off_as_an_outage(app, site, caplog):
    @app.get("/faulty")
    def faulty():
        with site.database.read() as session:
            session.execute(text("SELECT * FROM no_such_table"))

    app.testing = False
    reply = app.test_client().get("/faulty")
    assert (reply.status_code, "The fault is ours" in text_of(reply)) == (500, True)
    assert "Traceback" in caplog.text


def test_a_server_that_never_answers_is_given_up():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        database = Database(f"postgresql://nobody@127.0.0.1:{silent.getsockname()[1]}/none")
        with pytest.raises(OperationalError, match="timeout") as raised:
            database.engine.connect()
    assert outage_behind(raised.value) is Outage.UNAVAILABLE
