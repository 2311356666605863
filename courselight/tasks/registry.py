"""Which function does which kind of job."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from importlib import import_module
from pkgutil import iter_modules
from typing import Concatenate, TypeVar

from courselight.errors import LastingError
from courselight.services.jobs.leases import Kinds
from courselight.services.site import Site
from courselight.tasks import handlers
from courselight.tasks.queues import Queue

Handler = Callable[Concatenate[Site, ...], None]
AnyHandler = TypeVar("AnyHandler", bound=Handler)


@dataclass(frozen=True)
class JobKind:
    run: Handler
    time_limit: timedelta
    max_attempts: int
    every: timedelta | None = None  # for a job that the scheduler queues by itself
    queue: Queue = Queue.QUICK


JOB_KINDS: dict[str, JobKind] = {}


def job(
    *,
    time_limit: timedelta,
    max_attempts: int = 5,
    every: timedelta | None = None,
    queue: Queue = Queue.QUICK,
) -> Callable[[AnyHandler], AnyHandler]:
    """Make a function of a module in `tasks/handlers` the job of its own name.

    It gets the site, then the job's `course_id` and arguments by keyword, and must be safe to run
    twice. `PassingError` and unexpected errors are retried; our other errors fail the job at once.
    """

    def register(handler: AnyHandler) -> AnyHandler:
        JOB_KINDS[handler.__name__] = JobKind(handler, time_limit, max_attempts, every, queue)
        return handler

    return register


def load_handlers() -> None:
    for module in iter_modules(handlers.__path__, f"{handlers.__name__}."):
        import_module(module.name)


def kind_named(name: str) -> JobKind:
    return JOB_KINDS.get(name, _UNKNOWN)


def kinds_in(queue: Queue) -> Kinds:
    """Needs the handlers loaded. A kind that nobody knows counts as quick."""
    if queue is Queue.QUICK:
        others = [name for name, kind in JOB_KINDS.items() if kind.queue is not queue]
        return Kinds(others, all_but=True)
    return Kinds([name for name, kind in JOB_KINDS.items() if kind.queue is queue])


def _refuse(site: Site, /, **arguments: object) -> None:
    raise LastingError("This version of Courselight has no job of this kind.")


_UNKNOWN = JobKind(_refuse, time_limit=timedelta(minutes=1), max_attempts=1)
