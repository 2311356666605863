"""A Celery worker that runs the jobs of one queue."""

import os
import signal
from functools import partial
from threading import Thread

from celery.worker import WorkController

from courselight.services.monitoring.pulses import beat, on_every_beat
from courselight.services.site import Site
from courselight.tasks.broker import WAKE_UP, celery_app
from courselight.tasks.crew import Crew
from courselight.tasks.queues import Queue
from courselight.tasks.registry import load_handlers


def run_worker(site: Site, queue: Queue) -> None:
    """Runs until SIGTERM. Needs the main thread, and a supervisor: a stuck job ends it."""
    load_handlers()
    app, crew = celery_app(site.settings), Crew(site, queue)

    @app.task(name=WAKE_UP)
    def run_ready_jobs() -> None:
        crew.start_ready_jobs()

    def stop() -> None:
        try:
            crew.stop()
        finally:
            os._exit(0)

    # In a thread, as the signal may arrive while the main one is in a transaction.
    signal.signal(signal.SIGTERM, lambda *_: Thread(target=stop).start())
    on_every_beat(partial(beat, site, f"{queue}-worker"))
    app.set_current()
    WorkController(
        app=app,
        pool_cls="solo",  # it forks nothing, so Polars' and LightGBM's threads are safe
        concurrency=1,
        queues=[queue.on_broker],
        without_heartbeat=True,
        without_gossip=True,
        without_mingle=True,
    ).start()
