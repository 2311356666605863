"""Rosters in and grades out, through the platform's LTI services."""

from datetime import timedelta

from courselight.services.grades import delivery, marking
from courselight.services.lti import rosters
from courselight.services.site import Site
from courselight.tasks.registry import job


@job(time_limit=timedelta(minutes=10))
def read_roster(site: Site, course_id: int) -> None:
    rosters.read_roster(site, course_id)


@job(time_limit=timedelta(minutes=2), every=timedelta(hours=12))
def refresh_rosters(site: Site) -> None:
    rosters.queue_rosters(site)


@job(time_limit=timedelta(minutes=20), max_attempts=8)
def grade_course(site: Site, course_id: int, compare: bool = False) -> None:
    marking.update_scores(site, course_id)
    delivery.send_scores(site, course_id, compare=compare)


@job(time_limit=timedelta(minutes=2), every=timedelta(minutes=10))
def refresh_grades(site: Site) -> None:
    marking.queue_grading(site)
