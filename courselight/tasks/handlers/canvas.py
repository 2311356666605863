"""Clearing up after Canvas."""

from datetime import timedelta

from courselight.services.canvas import consent, live_events
from courselight.services.site import Site
from courselight.tasks.registry import job


@job(time_limit=timedelta(minutes=10))
def drop_canvas_source(site: Site, *, course_id: int) -> None:
    consent.drop_unread_source(site, course_id)


@job(time_limit=timedelta(minutes=10), every=timedelta(days=1))
def prune_canvas_events(site: Site) -> None:
    live_events.prune_inbox(site)
