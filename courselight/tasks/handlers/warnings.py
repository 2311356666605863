"""The job that follows every sync."""

from datetime import timedelta

from courselight.services.site import Site
from courselight.tasks.queues import Queue
from courselight.tasks.registry import job


@job(time_limit=timedelta(minutes=10), queue=Queue.ANALYSIS)
def analyse_course(site: Site, *, course_id: int) -> None:
    from courselight.services.warnings import analysis  # the scheduler has no use for LightGBM

    analysis.analyse_course(site, course_id)
