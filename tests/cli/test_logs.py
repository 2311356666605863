"""Whatever fails, and whatever it quotes, the log holds nothing about a person."""

import json
import logging
import os
import subprocess
import sys

import pytest
from sqlalchemy import select, text

from courselight.cli.logs import LineFormatter
from courselight.errors import LastingError
from courselight.tasks.registry import JOB_KINDS, JobKind
from courselight.web.guards import public
from tests.support.factories import make_course
from tests.support.jobs import queue_job, run_due_jobs
from tests.support.site import sqlite_only

NAME = "Fictional-Student"

MISHAPS = """
import logging, os, threading, warnings
from courselight.cli.logs import start_logging

start_logging("trial")
name = os.environ["NAME"]
library = logging.getLogger("a.library")
library.warning("Retrying %s", f"/users/{name}")
library.warning(f"Cannot parse {name}")
library.error(ValueError(name))
logging.getLogger("courselight.own").warning("Cannot read it: %s", OSError(28, name, name))
logging.getLogger("courselight.own").warning("A faulty call: %d", name)
warnings.warn(name)
thread = threading.Thread(target=int, args=[name])
thread.start()
thread.join()
class Broken:
    def __del__(self):
        raise KeyError(name)
Broken()
try:
    float(name)
except ValueError as error:
    error.add_note(name)
    raise ExceptionGroup(name, [error]) from error
"""


@pytest.fixture
def entries(caplog):
    def read():
        lines = [LineFormatter("trial").format(record) for record in caplog.records]
        for_people = LineFormatter("trial", for_terminal=True)
        assert NAME not in str([*lines, *map(for_people.format, caplog.records)])
        return list(map(json.loads, lines))

    caplog.set_level(logging.INFO, "courselight")
    return read


def test_libraries_warnings_and_uncaught_errors_come_out_as_json_without_their_words():
    ended = subprocess.run(
        [sys.executable, "-c", MISHAPS],
        env=os.environ | {"NAME": NAME},
        capture_output=True,
        text=True,
    )
    lines = list(map(json.loads, ended.stderr.splitlines()))

    assert NAME not in ended.stderr
    assert [line["message"] for line in lines] == [
        "Retrying %s",
        "A library's message was left out",
        "ValueError",
        "Cannot read it: OSError (ENOSPC)",
        "UserWarning at <string>:13",
        *["Nothing handled this error"] * 3,
    ]
    assert [error["type"] for error in lines[-1]["errors"]] == ["ExceptionGroup", "ValueError"]


def test_a_failing_job_is_logged_by_its_ids_and_places(site, entries, monkeypatch):
    def bad_query(site, course_id):
        with site.database.read() as session:
            session.execute(select(text(f'"{NAME}".x')))

    def refused(site, course_id):
        raise LastingError(f"The LMS refused. No such user: {NAME}")

    course = make_course(site, title=NAME)
    for handler in (bad_query, refused):
        monkeypatch.setitem(JOB_KINDS, handler.__name__, JobKind(handler, None, max_attempts=1))
        queue_job(site, handler.__name__, course_id=course.id)
    run_due_jobs(site, tolerate_failures=True)

    unexpected, _, refusal = entries()
    assert any(place.endswith("in bad_query") for place in unexpected["errors"][0]["traceback"])
    assert unexpected["errors"][1]["type"].endswith(("(SQLITE_ERROR)", "(42P01)"))
    assert (refusal["kind"], refusal["course"]) == ("refused", course.id)


@sqlite_only
def test_a_failing_page_is_logged_by_its_view_and_not_its_address(app, entries):
    app.testing = False
    app.add_url_rule("/people/<name>", "person", public(lambda site, name: {}[name]))

    assert app.test_client().get(f"/people/{NAME}?hint={NAME}").status_code == 500

    (entry,) = entries()
    assert (entry["endpoint"], entry["errors"][0]["type"]) == ("person", "KeyError")
