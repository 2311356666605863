"""Messages out, through the LMS or by mail."""

from datetime import timedelta

from courselight.services.outbox import delivery, upkeep
from courselight.services.site import Site
from courselight.tasks.registry import job


@job(time_limit=timedelta(minutes=10))
def deliver_messages(site: Site, course_id: int) -> None:
    delivery.deliver_messages(site, course_id)


@job(time_limit=timedelta(minutes=2), every=timedelta(hours=1))
def tidy_outbox(site: Site) -> None:
    upkeep.tidy_outbox(site)
