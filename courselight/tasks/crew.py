"""The threads of one worker, and the time limits of the jobs that they run."""

import ctypes
import faulthandler
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Condition, RLock, Thread, Timer, get_ident
from time import monotonic

from sqlalchemy.exc import OperationalError

from courselight.services.jobs import leases
from courselight.services.site import Site
from courselight.store.tables.jobs import Job
from courselight.tasks.queues import Queue
from courselight.tasks.registry import kind_named, kinds_in
from courselight.tasks.runner import OutOfTime, WorkerStopping, run_attempt
from courselight.tasks.turns import Turns

log = logging.getLogger(__name__)

STOP_GRACE_SECONDS = 3  # for a job to finish when its worker is told to stop
STUCK_GRACE_SECONDS = 5  # for a job to react to its time limit
NETWORK_GRACE_SECONDS = 300  # it cannot react until its request has been answered or timed out


@dataclass(frozen=True)
class _Handler:
    """A handler that is running, and so may be interrupted."""

    thread_id: int
    deadline: float


class Crew:
    def __init__(self, site: Site, queue: Queue) -> None:
        self._site, self._threads = site, queue.threads
        self._grace = NETWORK_GRACE_SECONDS if queue.waits_on_network else STUCK_GRACE_SECONDS
        self._turns = Turns(site, kinds_in(queue), queue.threads)
        # Guards all that follows. Entering a `Condition` runs Python, which could be interrupted.
        self._lock = RLock()
        self._changed = Condition(self._lock)
        self._attempts: set[Job] = set()
        self._handlers: dict[Job, _Handler] = {}
        self._stopping = False

    def start_ready_jobs(self) -> None:
        """Returns only once a thread is free, so a full worker leaves messages to the others."""
        with self._lock:
            self._fill()
            self._changed.wait_for(lambda: len(self._attempts) < self._threads)

    def stop(self) -> None:
        """Give back what does not finish soon. The process must end after this."""
        with self._lock:
            self._stopping = True
            self._changed.wait_for(lambda: not self._attempts, STOP_GRACE_SECONDS)
            for attempt in self._attempts:
                self._interrupt(attempt, WorkerStopping)
            self._changed.wait_for(lambda: not self._attempts, 0.5)
            still_waiting = list(self._attempts)
        for attempt in still_waiting:  # without its lease, it can commit nothing more
            leases.hand_back(self._site, attempt)

    def _fill(self) -> None:
        try:
            while not self._stopping and (attempt := self._turns.claim(self._attempts)):
                self._attempts.add(attempt)
                Thread(target=self._run, args=[attempt], name=attempt.kind, daemon=True).start()
        except OperationalError as error:  # the scheduler rings again
            log.warning("The database does not answer: %s", error.orig)

    def _run(self, attempt: Job) -> None:
        try:
            run_attempt(self._site, attempt, self._time_limit(attempt))
        except OperationalError as error:  # its lease runs out, and it is run again
            log.warning("Cannot record how job %d went: %s", attempt.id, error.orig)
        finally:
            with self._lock:
                self._attempts.remove(attempt)
                self._handlers.pop(attempt, None)
                self._watch_for_stuck()
                self._changed.notify_all()
                self._fill()

    @contextmanager
    def _time_limit(self, attempt: Job) -> Iterator[None]:
        seconds = kind_named(attempt.kind).time_limit.total_seconds()
        timer = Timer(seconds, self._interrupt, [attempt, OutOfTime])
        timer.daemon = True
        with self._lock:
            self._handlers[attempt] = _Handler(get_ident(), monotonic() + seconds)
            self._watch_for_stuck()
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            with self._lock:
                del self._handlers[attempt]

    def _interrupt(self, attempt: Job, error: type[BaseException]) -> None:
        """Signals reach only the main thread. This raises at the handler's next line of Python."""
        with self._lock:
            if handler := self._handlers.get(attempt):
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(handler.thread_id), ctypes.py_object(error)
                )

    def _watch_for_stuck(self) -> None:
        """Native code cannot be interrupted. This logs where it is, and ends the process."""
        if self._handlers:
            left = min(handler.deadline for handler in self._handlers.values()) - monotonic()
            faulthandler.dump_traceback_later(max(left + self._grace, 0.1), exit=True)
        else:
            faulthandler.cancel_dump_traceback_later()
