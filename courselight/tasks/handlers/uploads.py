"""Jobs that read uploaded files and clear up after them."""

from datetime import timedelta

from courselight.services.site import Site
from courselight.services.uploads import activity, reading
from courselight.tasks.queues import Queue
from courselight.tasks.registry import job


@job(time_limit=timedelta(minutes=10), every=timedelta(hours=1))
def tidy_uploads(site: Site) -> None:
    reading.tidy_uploads(site)


@job(time_limit=timedelta(minutes=30), max_attempts=3, queue=Queue.ANALYSIS)
def read_activity_upload(site: Site, *, course_id: int, upload_id: int) -> None:
    from courselight.services.uploads import activity_job  # the scheduler has no use for Polars

    activity_job.read_activity_upload(site, course_id, upload_id)


@job(time_limit=timedelta(minutes=10), queue=Queue.ANALYSIS)
def remove_uploaded(site: Site, *, course_id: int, source_kind: str) -> None:
    activity.remove_uploaded(site, course_id, source_kind)
