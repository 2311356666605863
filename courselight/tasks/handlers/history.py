"""Jobs that turn finished courses into history. Those that need Polars import it when they run."""

from datetime import timedelta

from courselight.services.history import catalogue, own_courses, removal
from courselight.services.site import Site
from courselight.tasks.queues import Queue
from courselight.tasks.registry import job


@job(time_limit=timedelta(minutes=30), queue=Queue.SYNC)
def list_ended_courses(site: Site, *, deployment_id: int) -> None:
    catalogue.list_ended_courses(site, deployment_id)


@job(time_limit=timedelta(hours=1), queue=Queue.SYNC)
def import_past_course(site: Site, *, course_id: int) -> None:
    from courselight.services.history import lms_import

    lms_import.import_past_course(site, course_id)


@job(time_limit=timedelta(hours=2), max_attempts=3, queue=Queue.SLOW)
def import_uploaded_bundle(site: Site, *, upload_id: int) -> None:
    from courselight.services.history import bundle_import

    bundle_import.import_uploaded_bundle(site, upload_id)


@job(time_limit=timedelta(minutes=10), queue=Queue.SLOW)
def remove_past_course(site: Site, *, course_id: int) -> None:
    removal.remove_from_history(site, course_id)


@job(time_limit=timedelta(minutes=5), every=timedelta(days=1))
def keep_ended_courses(site: Site) -> None:
    own_courses.queue_ended_courses(site)
