"""Jobs that adapt the warning model to a site as its terms finish."""

from datetime import timedelta

from courselight.services.site import Site
from courselight.services.warning_models.history import queue_adaptations
from courselight.tasks.queues import Queue
from courselight.tasks.registry import job


@job(time_limit=timedelta(hours=1), max_attempts=2, queue=Queue.SLOW)
def adapt_warning_model(site: Site, *, platform_id: int) -> None:
    from courselight.services.warning_models import adapting  # the scheduler needs no LightGBM

    adapting.adapt_to_history(site, platform_id)


@job(time_limit=timedelta(minutes=1), every=timedelta(hours=6))
def check_warning_models(site: Site) -> None:
    queue_adaptations(site)
