"""The sweep. It keeps nothing in memory, so any number of schedulers may run."""

import logging
from time import monotonic, sleep

from sqlalchemy.exc import OperationalError

from courselight.services.jobs import leases
from courselight.services.jobs.periodic import queue_periodic
from courselight.services.monitoring.pulses import BEAT_SECONDS, beat
from courselight.services.site import Site
from courselight.tasks.broker import Bell
from courselight.tasks.queues import Queue
from courselight.tasks.registry import JOB_KINDS, kinds_in, load_handlers
from courselight.tasks.runner import recover_abandoned

log = logging.getLogger(__name__)

_PAUSE_SECONDS = 1


def run_scheduler(site: Site) -> None:
    """Never returns. Every step is a transaction, so it may be ended at any moment."""
    load_handlers()
    bell, next_beat = Bell(site.settings), monotonic()
    while True:
        try:
            sweep(site, bell)
            if monotonic() >= next_beat:
                report_alive(site, bell)
                next_beat = monotonic() + BEAT_SECONDS
        except OperationalError as error:
            log.warning("The database does not answer: %s", error.orig)
        sleep(_PAUSE_SECONDS)


def report_alive(site: Site, bell: Bell) -> None:
    beat(site, "scheduler")
    if bell.ring(Queue.QUICK):
        beat(site, "broker")


def sweep(site: Site, bell: Bell) -> None:
    queue_periodic(site, {name: kind.every for name, kind in JOB_KINDS.items() if kind.every})
    recover_abandoned(site)
    for queue in Queue:
        if leases.next_ready(site, kinds_in(queue)):
            bell.ring(queue)
