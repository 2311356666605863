"""Deleting what the retention periods no longer cover."""

from datetime import timedelta

from courselight.services.privacy import expiry
from courselight.services.site import Site
from courselight.tasks.queues import Queue
from courselight.tasks.registry import job


@job(time_limit=timedelta(minutes=30), every=timedelta(days=1), queue=Queue.SLOW)
def apply_retention(site: Site) -> None:
    expiry.apply_retention(site)


@job(time_limit=timedelta(minutes=30), queue=Queue.SLOW)
def expire_course(site: Site, expiring_id: int) -> None:
    """Not a job of the course's own, which would be deleted with it while it runs."""
    expiry.expire_course(site, expiring_id)
