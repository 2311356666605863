"""A Celery worker that runs the jobs of one queue, one at a time."""

from celery.worker import WorkController

from courselight.services.jobs import leases
from courselight.services.site import Site
from courselight.tasks.alarm import Alarm, exit_if_stuck
from courselight.tasks.broker import WAKE_UP, celery_app
from courselight.tasks.queues import Queue
from courselight.tasks.registry import kind_named, load_handlers
from courselight.tasks.runner import run_attempt


def run_worker(site: Site, queue: Queue) -> None:
    """Runs until SIGTERM. Needs the main thread, and a supervisor: a stuck job ends it."""
    load_handlers()
    app, alarm = celery_app(site.settings), Alarm()

    @app.task(name=WAKE_UP)
    def run_ready_jobs() -> None:
        with alarm.deferring_sigterm():
            while not alarm.stopping and (attempt := leases.claim_next(site, queue.kinds)):
                limit = kind_named(attempt.kind).time_limit
                with exit_if_stuck(limit):
                    run_attempt(site, attempt, alarm.set_to(limit))

    app.set_current()
    WorkController(
        app=app,
        pool_cls="solo",  # nothing is forked, so Polars' and LightGBM's threads are safe
        concurrency=1,
        queues=[queue.on_broker],
        without_heartbeat=True,
        without_gossip=True,
        without_mingle=True,
    ).start()
