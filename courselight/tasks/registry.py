"""Which function does which kind of job."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Concatenate, TypeVar

from courselight.services.site import Site

Handler = Callable[Concatenate[Site, ...], None]
AnyHandler = TypeVar("AnyHandler", bound=Handler)


@dataclass(frozen=True)
class JobKind:
    run: Handler
    time_limit: timedelta
    max_attempts: int
    every: timedelta | None  # for a job that the scheduler queues by itself


JOB_KINDS: dict[str, JobKind] = {}


def job(
    *, time_limit: timedelta, max_attempts: int = 5, every: timedelta | None = None
) -> Callable[[AnyHandler], AnyHandler]:
    """Make a function of a module in `tasks/handlers` the job of its own name.

    It gets the site, then the job's `course_id` and arguments by keyword, and must be safe to run
    twice. `PassingError` and unexpected errors are retried; our other errors fail the job at once.
    """

    def register(handler: AnyHandler) -> AnyHandler:
        JOB_KINDS[handler.__name__] = JobKind(handler, time_limit, max_attempts, every)
        return handler

    return register
