"""Reminders to practise, and news of new questions."""

from datetime import timedelta

from courselight.services.reminders import sending
from courselight.services.site import Site
from courselight.tasks.registry import job


@job(time_limit=timedelta(minutes=2), every=timedelta(minutes=15))
def queue_reminders(site: Site) -> None:
    sending.queue_reminders(site)


@job(time_limit=timedelta(minutes=10))
def send_reminders(site: Site, *, course_id: int) -> None:
    sending.send_reminders(site, course_id)
