"""The commands as real processes, on SQLite alone and on PostgreSQL with Redis."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import pytest

from courselight.cli.address import is_healthy
from courselight.clock import system_clock
from courselight.tasks.broker import WAKE_UP, celery_app
from courselight.tasks.queues import Queue
from tests.support.jobs import queue_job, stored_jobs, uses_sql_broker
from tests.support.servers import running, wait_until
from tests.support.site import sqlite_only

pytestmark = uses_sql_broker

LEASE_SECONDS = 2
_IMPORT_PATH = [Path(__file__).with_name("trial_jobs"), Path(__file__).parents[2]]


class Service:
    def __init__(self, site, commands):
        self.site, self._commands = site, commands
        self._log = site.settings.data_dir / "log"

    def start(self, *arguments):
        environment = os.environ | self.site.settings.as_environment()
        environment["PYTHONPATH"] = os.pathsep.join(map(str, _IMPORT_PATH))
        command = [sys.executable, "-m", "courselight", *arguments]
        with self._log.open("a") as log:
            return self._commands.enter_context(
                running(command, env=environment, stdout=log, stderr=log)
            )

    def start_worker(self, only):
        return self.start("worker", *(f"--{queue}={int(queue is only)}" for queue in Queue))

    def log(self):
        return self._log.read_text()

    def notes(self, name):
        return (self.site.settings.data_dir / f"{name}.notes").read_text().split()

    def begin(self, kind, name):
        """Gives the id of the process that has started the job."""
        queue_job(self.site, kind, name=name)
        return int(wait_until(lambda: self.notes(name))[0])

    def open_gate(self, name):
        (self.site.settings.data_dir / f"{name}.gate").touch()

    def reaches(self, kind, state):
        return wait_until(lambda: stored_jobs(self.site, kind=kind, state=state))[0]

    def comes_up(self):
        return wait_until(lambda: is_healthy(self.site.settings))


@pytest.fixture
def service(site, request):
    broker_url = None if site.database.is_sqlite else request.getfixturevalue("redis_url")
    changes = {"broker_url": broker_url, "job_lease_seconds": LEASE_SECONDS}
    site = replace(site, settings=site.settings.model_copy(update=changes), now=system_clock)
    with ExitStack() as commands:
        service = Service(site, commands)
        yield service
    print(service.log())


def living():
    """Each process's parent, by id."""
    table = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,stat="], text=True)
    rows = map(str.split, table.splitlines())
    return {int(pid): int(parent) for pid, parent, state in rows if not state.startswith("Z")}


def descendants(pid):
    parents, found = living(), {pid}
    while more := {child for child, parent in parents.items() if parent in found} - found:
        found |= more
    return found - {pid}


def test_a_job_outlives_a_killed_worker_and_is_done_once_whatever_the_broker_repeats(service):
    service.start("scheduler")
    service.start_worker(Queue.QUICK)
    first_worker = service.begin("gated", "sync")

    os.kill(first_worker, signal.SIGKILL)
    wait_until(lambda: len(service.notes("sync")) == 2)
    with celery_app(service.site.settings) as app:
        for _ in range(5):
            app.send_task(WAKE_UP, queue=Queue.QUICK.on_broker)
    time.sleep(LEASE_SECONDS * 1.5)  # only renewal keeps the second attempt alive this long
    service.open_gate("sync")
    job = service.reaches("gated", "done")
    queue_job(service.site, "brief", name="after the repeats")
    service.reaches("brief", "done")

    first, second, *rest = service.notes("sync")
    assert first != second
    assert rest == ["done"]
    assert job.attempts == 2


def test_the_time_limit_stops_a_job_and_work_goes_on(service):
    queue_job(service.site, "endless")
    queue_job(service.site, "brief", name="next")
    service.start("scheduler")
    service.start_worker(Queue.QUICK)

    assert "time limit of 0.3 s" in service.reaches("endless", "failed").error
    service.reaches("brief", "done")


@sqlite_only
def test_a_job_that_does_not_react_to_its_time_limit_loses_its_worker(service):
    queue_job(service.site, "deaf")
    service.start("scheduler")
    service.start_worker(Queue.SLOW)

    assert "stuck past the time limit" in service.reaches("deaf", "failed").error
    assert "in deaf" in service.log()


def test_serve_runs_quick_jobs_beside_a_slow_one_and_stops_cleanly(service):
    serve = service.start("serve")
    service.begin("training", "model")
    service.begin("gated", "grade")
    wait_until(lambda: service.site.settings.origin in service.log())
    parts = descendants(serve.pid)

    serve.send_signal(signal.SIGINT if service.site.database.is_sqlite else signal.SIGTERM)
    wait_until(lambda: not is_healthy(service.site.settings))
    service.open_gate("grade")

    assert serve.wait(30) == 0
    assert not parts & living().keys()
    (finished,) = stored_jobs(service.site, kind="gated")
    (handed_back,) = stored_jobs(service.site, kind="training")
    assert finished.state == "done"
    assert (handed_back.state, handed_back.attempts) == ("waiting", 0)
    assert '"level": "ERROR"' not in service.log()


@sqlite_only
def test_serve_restarts_a_dead_web_server_and_leaves_no_orphan_when_killed(service):
    serve = service.start("serve")
    wait_until(lambda: service.site.settings.origin in service.log())
    (web,) = [pid for pid in descendants(serve.pid) if descendants(pid)]
    server = descendants(web)

    os.kill(web, signal.SIGKILL)
    wait_until(lambda: not server & living().keys())
    service.comes_up()
    service.begin("gated", "sync")
    parts = descendants(serve.pid)
    serve.kill()

    wait_until(lambda: not parts & living().keys(), seconds=20)
    assert stored_jobs(service.site, kind="gated")[0].state == "waiting"


@sqlite_only
def test_a_taken_port_is_named(service):
    port = service.site.settings.port
    with socket.create_server(("127.0.0.1", port), reuse_port=True):
        assert service.start("serve").wait(60) == 1

    assert service.log().startswith(f"Error: Port {port} is already in use.")
