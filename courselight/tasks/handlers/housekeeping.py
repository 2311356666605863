"""Keeping the database and the broker from growing for ever."""

from datetime import timedelta

from courselight.services.jobs import pruning
from courselight.services.site import Site
from courselight.tasks.broker import prune_delivered
from courselight.tasks.registry import job


@job(time_limit=timedelta(minutes=10), every=timedelta(hours=1))
def tidy_up(site: Site) -> None:
    pruning.prune_finished_jobs(site)
    pruning.prune_expired_rows(site)
    prune_delivered(site.settings)
