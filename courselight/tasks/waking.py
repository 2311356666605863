"""Telling workers about a new job without making the caller wait for the broker."""

from dataclasses import replace
from threading import Event, Thread
from time import sleep

from courselight.services.site import Site
from courselight.tasks.queues import Queue

_PAUSE_SECONDS = 0.05  # jobs queued within it share one ring


def waking_workers(site: Site) -> Site:
    """The same site, except that a job queued through it starts at once."""
    queued = Event()

    def ring_when_asked() -> None:
        queued.wait()
        # Imported this late so that the web process answers sooner after a start.
        from courselight.tasks.broker import Bell

        bell = Bell(site.settings)
        while queued.wait():
            queued.clear()
            for queue in Queue:  # only a process that has loaded the handlers knows which
                bell.ring(queue)
            sleep(_PAUSE_SECONDS)

    Thread(target=ring_when_asked, name="waking workers", daemon=True).start()
    return replace(site, wake_worker=lambda job_id: queued.set())
