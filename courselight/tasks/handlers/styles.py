"""Jobs that keep study habits and learning styles up to date."""

from datetime import timedelta

from courselight.services.site import Site
from courselight.services.styles.schedule import queue_due_analyses
from courselight.tasks.queues import Queue
from courselight.tasks.registry import job


@job(time_limit=timedelta(minutes=30), queue=Queue.SLOW)
def analyse_styles(site: Site, *, course_id: int) -> None:
    from courselight.services.styles.analysis import analyse_course  # loads scikit-learn

    analyse_course(site, course_id)


@job(time_limit=timedelta(minutes=2), every=timedelta(seconds=30))
def refresh_styles(site: Site) -> None:
    queue_due_analyses(site)
