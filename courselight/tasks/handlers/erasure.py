"""What an erasure could not finish at once."""

from datetime import timedelta

from courselight.errors import PassingError
from courselight.services.site import Site
from courselight.store.write_ahead_log import empty_log
from courselight.tasks.registry import job


@job(time_limit=timedelta(minutes=5), max_attempts=20)
def finish_erasure(site: Site) -> None:
    if not empty_log(site.database):
        raise PassingError("The database's log is in use, and may still hold erased rows.")
