"""Jobs that keep courses' data fresh."""

from datetime import timedelta

from courselight.services.site import Site
from courselight.services.sync.schedule import queue_due_syncs
from courselight.tasks.queues import Queue
from courselight.tasks.registry import job


@job(time_limit=timedelta(minutes=30), queue=Queue.SYNC)
def sync_course(site: Site, *, course_id: int) -> None:
    from courselight.services.sync import course  # the scheduler has no use for Polars

    course.sync_course(site, course_id)


@job(time_limit=timedelta(minutes=1), every=timedelta(seconds=30))
def refresh_courses(site: Site) -> None:
    queue_due_syncs(site)
