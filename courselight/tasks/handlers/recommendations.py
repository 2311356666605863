"""Jobs behind course recommendations. Those that need Polars or torch import them when they run."""

from datetime import timedelta

from courselight.services.recommendations import lms_reading, schedule
from courselight.services.site import Site
from courselight.tasks.queues import Queue
from courselight.tasks.registry import job


@job(time_limit=timedelta(hours=1), queue=Queue.SYNC)
def read_catalogue(site: Site, *, deployment_id: int, after: int = 0) -> None:
    lms_reading.read_from_lms(site, deployment_id, after)


@job(time_limit=timedelta(hours=1), max_attempts=3, queue=Queue.SLOW)
def read_uploaded_catalogue(site: Site, *, upload_id: int) -> None:
    from courselight.services.recommendations import bundle_reading

    bundle_reading.read_uploaded_bundle(site, upload_id)


@job(time_limit=timedelta(hours=2), max_attempts=3, queue=Queue.SLOW)
def rank_courses(site: Site, *, deployment_id: int) -> None:
    from courselight.services.recommendations import ranking

    ranking.rank_courses(site, deployment_id)


@job(time_limit=timedelta(minutes=5), every=timedelta(days=1))
def refresh_recommendations(site: Site) -> None:
    schedule.refresh_all(site)
