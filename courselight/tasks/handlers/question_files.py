"""The job that reads an uploaded question file."""

from datetime import timedelta

from courselight.services.site import Site
from courselight.tasks.queues import Queue
from courselight.tasks.registry import job


@job(time_limit=timedelta(minutes=30), max_attempts=3, queue=Queue.ANALYSIS)
def read_question_upload(site: Site, *, course_id: int, upload_id: int) -> None:
    from courselight.services.questions.importing import reading  # loads lxml and Pillow

    reading.read_question_upload(site, course_id, upload_id)
