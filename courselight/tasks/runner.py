"""Running one attempt at a job and recording how it went."""

import logging
from contextlib import AbstractContextManager, nullcontext
from datetime import timedelta
from time import monotonic

from courselight.errors import CourselightError, PassingError
from courselight.services.jobs import leases, pauses
from courselight.services.jobs.attempts import LeaseLost, holding
from courselight.services.site import Site
from courselight.store.tables.jobs import Job
from courselight.tasks.registry import kind_named

log = logging.getLogger(__name__)

FIRST_DELAY = timedelta(seconds=30)
LONGEST_DELAY = timedelta(hours=1)
LONGEST_ASKED_DELAY = timedelta(days=1)


# Not `Exception`s, so that a handler's own error handling lets them through.
class OutOfTime(BaseException):
    """The attempt reached its kind's time limit."""


class WorkerStopping(BaseException):
    """The worker was told to stop and the attempt did not finish soon enough."""


def run_attempt(
    site: Site, attempt: Job, interruptions: AbstractContextManager[object] | None = None
) -> BaseException | None:
    """Run a job that was just claimed. Returns what its handler raised, if anything."""
    course = {} if attempt.course_id is None else {"course_id": attempt.course_id}
    began = monotonic()
    try:
        with holding(site, attempt), interruptions or nullcontext():
            kind_named(attempt.kind).run(site, **course, **attempt.arguments)
    except (Exception, OutOfTime, WorkerStopping, LeaseLost) as error:
        _record_failure(site, attempt, error)
        return error
    leases.finish(site, attempt)
    level = logging.INFO if attempt.platform_id else logging.DEBUG  # the others run every minute
    _log(level, attempt, "is done", seconds=round(monotonic() - began, 3))
    return None


def recover_abandoned(site: Site) -> None:
    """Take back the jobs of workers that died. One that keeps killing its worker ends as failed."""
    for attempt in leases.abandoned_attempts(site):
        message = (
            "Its worker stopped in mid-job: it was killed, ran out of memory, "
            "or was stuck past the time limit."
        )
        # Most deaths are not the job's fault, so the first one costs no further wait.
        delay = timedelta(0) if attempt.attempts == 1 else _back_off(attempt)
        _retry_or_fail(site, attempt, message, delay)


def _record_failure(site: Site, attempt: Job, error: BaseException) -> None:
    match error:
        case LeaseLost():
            _log(logging.WARNING, attempt, "lost its lease and was stopped")
        case WorkerStopping():
            _log(logging.INFO, attempt, "is handed back, as the worker is stopping")
            leases.hand_back(site, attempt)
        case OutOfTime():
            seconds = kind_named(attempt.kind).time_limit.total_seconds()
            message = f"It was stopped at its time limit of {seconds:g} s."
            pauses.note_failure(site, attempt)
            _retry_or_fail(site, attempt, message, _back_off(attempt))
        case PassingError():
            pauses.note_failure(site, attempt, _asked_delay(error))
            delay = max(_back_off(attempt), _asked_delay(error))
            _retry_or_fail(site, attempt, _storable(error), delay)
        case CourselightError():
            _log(logging.WARNING, attempt, "failed")
            leases.fail(site, attempt, _storable(error))
        case _:
            # Its text may quote a student's data, so it is kept nowhere.
            _log(logging.ERROR, attempt, "met an unexpected error", error)
            message = f"Unexpected {type(error).__name__}. The worker's log has the details."
            _retry_or_fail(site, attempt, message, _back_off(attempt))


def _retry_or_fail(site: Site, attempt: Job, message: str, delay: timedelta) -> None:
    if attempt.attempts < kind_named(attempt.kind).max_attempts:
        _log(logging.WARNING, attempt, f"will be tried again in {delay}")
        leases.postpone(site, attempt, message, delay)
    else:
        _log(logging.WARNING, attempt, "failed")
        leases.fail(site, attempt, message)


def _back_off(attempt: Job) -> timedelta:
    growth: int = 4 ** min(attempt.attempts - 1, 10)
    return min(FIRST_DELAY * growth, LONGEST_DELAY)


def _asked_delay(error: PassingError) -> timedelta:
    seconds = error.retry_after or 0
    return timedelta(seconds=min(LONGEST_ASKED_DELAY.total_seconds(), max(0, seconds)))


def _storable(error: CourselightError) -> str:
    return str(error).replace("\0", "")[:2000]  # it may quote an LMS; PostgreSQL holds no NUL


def _log(
    level: int,
    attempt: Job,
    what: str,
    error: BaseException | None = None,
    seconds: float | None = None,
) -> None:
    """Without the job's error message, which may quote an LMS. The Jobs page has that."""
    fields = {
        "job": attempt.id,
        "kind": attempt.kind,
        "course": attempt.course_id,
        "platform": attempt.platform_id,
        "seconds": seconds,
    }
    log.log(level, "Job %d (%s) %s", attempt.id, attempt.kind, what, exc_info=error, extra=fields)
