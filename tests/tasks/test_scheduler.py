import socket
import sqlite3
import ssl
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from datetime import timedelta
from threading import Barrier

import pytest

from courselight.errors import InputError
from courselight.services.jobs import leases
from courselight.services.jobs.periodic import queue_periodic
from courselight.services.monitoring.pulses import readiness
from courselight.settings import Settings
from courselight.tasks.broker import Bell, celery_app, prepare_broker, prune_delivered
from courselight.tasks.queues import Queue
from courselight.tasks.scheduler import report_alive, sweep
from courselight.tasks.waking import waking_workers
from tests.support.jobs import queue_job, run_due_jobs, stored_jobs, uses_sql_broker
from tests.support.servers import free_port, wait_until
from tests.support.site import sqlite_only

pytestmark = uses_sql_broker


def on_broker(site, url):
    return replace(site, settings=site.settings.model_copy(update={"broker_url": url}))


@pytest.fixture
def wired(site, request):
    """SQLite has the SQL broker and PostgreSQL has Redis."""
    if not site.database.is_sqlite:
        site = on_broker(site, request.getfixturevalue("redis_url"))
    prepare_broker(site.settings)
    return site


def pending(site):
    with celery_app(site.settings).connection_for_read() as connection:
        declare = connection.default_channel.queue_declare
        return {queue: declare(queue.on_broker).message_count for queue in Queue}


def take_message(site, queue):
    with celery_app(site.settings).connection_for_read() as connection:
        return connection.default_channel.basic_get(queue.on_broker, no_ack=True)


def test_a_periodic_job_is_queued_once_a_period_by_any_number_of_schedulers(site, clock, kind):
    @kind()
    def hourly(site):
        pass

    def schedule_and_run(_):
        queue_periodic(site, {"hourly": timedelta(hours=1)})
        run_due_jobs(site)

    counts = []
    with ThreadPoolExecutor(4) as schedulers:
        for minutes in (0, 59, 1):
            clock.advance(minutes=minutes)
            list(schedulers.map(schedule_and_run, range(4)))
            counts.append(len(stored_jobs(site)))

    assert counts == [1, 1, 2]


def test_the_sweep_leaves_one_message_for_any_backlog_and_replaces_a_lost_one(wired, kind):
    @kind(queue=Queue.SLOW)
    def train(site, number):
        pass

    for number in range(20):
        queue_job(wired, "train", number=number)

    with closing(Bell(wired.settings)) as bell:
        for _ in range(5):
            sweep(wired, bell)
        assert pending(wired) == dict.fromkeys(Queue, 0) | {"slow": 1}
        assert take_message(wired, Queue.SLOW)
        sweep(wired, bell)
        assert pending(wired) == dict.fromkeys(Queue, 0) | {"slow": 1}


def test_queueing_a_job_wakes_workers_without_the_scheduler(wired):
    queue_job(waking_workers(wired), "anything")

    assert wait_until(lambda: pending(wired) == dict.fromkeys(Queue, 1), seconds=20)


@sqlite_only
def test_queueing_a_job_does_not_wait_for_a_broker_that_hangs(site, caplog):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"redis://127.0.0.1:{silent.getsockname()[1]}/0"
        queue_job(waking_workers(on_broker(site, url)), "anything")

        assert "broker" not in caplog.text  # the attempt to reach it has not ended
        silent.settimeout(20)
        silent.accept()[0].close()
    wait_until(lambda: "until the broker answers" in caplog.text, seconds=20)
    assert [job.state for job in stored_jobs(site)] == ["waiting"]


@sqlite_only
def test_a_broker_that_is_down_is_logged_once_and_stops_no_sweep(site, kind, caplog):
    site = on_broker(site, f"redis://127.0.0.1:{free_port()}/0")
    queue_job(site, "anything")

    with closing(Bell(site.settings)) as bell:
        for _ in range(3):
            sweep(site, bell)

        report_alive(site, bell)

    assert caplog.text.count("until the broker answers") == 1
    up = readiness(site.database, site.now())
    assert (up["scheduler"], up["broker"]) == (True, False)


def test_four_schedulers_at_once_do_what_one_would(wired, clock, kind):
    @kind(every=timedelta(minutes=1))
    def each_minute(site):
        pass

    @kind()
    def orphan(site):
        pass

    queue_job(wired, "orphan")
    abandoned = leases.claim_next(wired)
    clock.advance(minutes=2)
    together = Barrier(4)

    def schedule(_):
        with closing(Bell(wired.settings)) as bell:
            together.wait()
            sweep(wired, bell)
            run_due_jobs(wired)
            sweep(wired, bell)

    with ThreadPoolExecutor(4) as schedulers:
        list(schedulers.map(schedule, range(4)))

    jobs = [(job.kind, job.state, job.attempts) for job in stored_jobs(wired)]
    assert jobs == [(abandoned.kind, "done", 2), ("each_minute", "done", 1)]


def test_the_certificate_of_a_redis_over_tls_is_checked(tmp_path):
    settings = Settings(data_dir=tmp_path, broker_url="rediss://127.0.0.1:6380/0")

    assert celery_app(settings).connection().ssl["ssl_cert_reqs"] == ssl.CERT_REQUIRED


@sqlite_only
def test_only_delivered_messages_are_pruned(wired):
    with closing(Bell(wired.settings)) as bell:
        for queue in Queue:
            bell.ring(queue)
    take_message(wired, Queue.QUICK)

    prune_delivered(wired.settings)

    with closing(sqlite3.connect(wired.settings.data_dir / "broker.db")) as broker:
        assert broker.execute("SELECT visible FROM kombu_message").fetchall() == [(1,)] * 3


@sqlite_only
def test_a_broker_of_another_kind_is_refused(site):
    with pytest.raises(InputError, match="COURSELIGHT_BROKER_URL"):
        prepare_broker(on_broker(site, "memory://").settings)


@sqlite_only
def test_a_broker_file_that_cannot_be_opened_is_named(site, tmp_path):
    with pytest.raises(InputError, match=r"Cannot open the broker .*missing"):
        prepare_broker(on_broker(site, f"sqla+sqlite:///{tmp_path}/missing/broker.db").settings)
