"""Jobs that keep the search index and the figures about knowledge up to date."""

from datetime import timedelta

from courselight.services.question_search import index
from courselight.services.site import Site
from courselight.tasks.queues import Queue
from courselight.tasks.registry import job


@job(time_limit=timedelta(minutes=2), every=timedelta(minutes=10))
def queue_indexing(site: Site) -> None:
    index.queue_indexing(site)


@job(time_limit=timedelta(minutes=15), queue=Queue.ANALYSIS)
def index_questions(site: Site, *, course_id: int) -> None:
    index.index_course(site, course_id)


@job(time_limit=timedelta(minutes=2), every=timedelta(minutes=15), queue=Queue.ANALYSIS)
def queue_knowledge_reports(site: Site) -> None:
    from courselight.services.insights import making  # the scheduler has no use for NumPy

    making.queue_reports(site)


@job(time_limit=timedelta(minutes=15), queue=Queue.ANALYSIS)
def report_knowledge(site: Site, *, course_id: int) -> None:
    from courselight.services.insights import making

    making.make_reports(site, course_id)
