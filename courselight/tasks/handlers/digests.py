"""The weekly digest for staff."""

from datetime import timedelta

from courselight.services.site import Site
from courselight.services.warnings import digests
from courselight.tasks.registry import job


@job(time_limit=timedelta(minutes=2), every=timedelta(hours=6))
def queue_digests(site: Site) -> None:
    digests.queue_digests(site)


@job(time_limit=timedelta(minutes=5))
def send_digests(site: Site, course_id: int) -> None:
    digests.send_digests(site, course_id)
