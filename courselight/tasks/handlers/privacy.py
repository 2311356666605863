"""The parts of erasures and exports that a page cannot wait for."""

from datetime import timedelta

from courselight.errors import PassingError
from courselight.services.privacy import course_deletion, prepared_exports
from courselight.services.site import Site
from courselight.store.write_ahead_log import empty_log
from courselight.tasks.queues import Queue
from courselight.tasks.registry import job


@job(time_limit=timedelta(hours=1), queue=Queue.SLOW)
def prepare_export(site: Site, *, course_id: int, upload_id: int) -> None:
    prepared_exports.prepare_export(site, course_id, upload_id)


@job(time_limit=timedelta(hours=1), max_attempts=20)
def delete_closed_course(site: Site, *, closed_id: int) -> None:
    """Not a job of the course's own, which would be deleted with it while it runs."""
    course_deletion.delete_closed_course(site, closed_id)


@job(time_limit=timedelta(minutes=5), max_attempts=20)
def finish_erasure(site: Site) -> None:
    if not empty_log(site.database):
        raise PassingError("The database's log is in use, and may still hold erased rows.")
