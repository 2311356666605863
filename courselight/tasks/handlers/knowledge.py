"""Jobs that keep course maps up to date."""

from datetime import timedelta

from courselight.services.knowledge.schedule import queue_due_maps
from courselight.services.site import Site
from courselight.tasks.queues import Queue
from courselight.tasks.registry import job


@job(time_limit=timedelta(minutes=30), queue=Queue.SLOW)
def map_course(site: Site, *, course_id: int) -> None:
    from courselight.services.knowledge import learning  # the scheduler has no use for SciPy

    learning.map_course(site, course_id)


@job(time_limit=timedelta(minutes=1), every=timedelta(seconds=30))
def refresh_maps(site: Site) -> None:
    queue_due_maps(site)
