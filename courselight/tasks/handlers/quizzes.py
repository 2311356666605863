"""Exams that end without their student."""

from datetime import timedelta

from courselight.services.quizzes import closing
from courselight.services.site import Site
from courselight.tasks.registry import job


@job(time_limit=timedelta(minutes=10), every=timedelta(minutes=1))
def close_abandoned_attempts(site: Site) -> None:
    closing.close_abandoned(site)
