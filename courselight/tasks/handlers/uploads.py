"""Jobs that read uploaded files and clear up after them."""

from datetime import timedelta

from courselight.services.site import Site
from courselight.services.uploads import reading
from courselight.tasks.registry import job


@job(time_limit=timedelta(minutes=10), every=timedelta(hours=1))
def tidy_uploads(site: Site) -> None:
    reading.tidy_uploads(site)
