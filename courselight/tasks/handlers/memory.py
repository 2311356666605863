"""Keeping each course's memory model fitted."""

from datetime import timedelta

from courselight.analytics.memory.schedule import CHECK_EVERY
from courselight.services.site import Site
from courselight.tasks.queues import Queue
from courselight.tasks.registry import job


@job(time_limit=timedelta(minutes=2), every=CHECK_EVERY, queue=Queue.ANALYSIS)
def queue_memory_refits(site: Site) -> None:
    from courselight.services.practice import refitting  # the scheduler has no use for SciPy

    refitting.queue_refits(site)


@job(time_limit=timedelta(minutes=10), queue=Queue.ANALYSIS)
def refit_memory(site: Site, *, course_id: int) -> None:
    from courselight.services.practice import refitting

    refitting.refit(site, course_id)
