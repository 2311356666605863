"""Interrupting the job in the main thread. Celery's solo pool enforces no time limit itself."""

import faulthandler
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from courselight.tasks.runner import OutOfTime, WorkerStopping

STOP_GRACE_SECONDS = 3  # for a job to finish when its worker is told to stop
STUCK_GRACE_SECONDS = 5  # for a job to react to its time limit


class Alarm:
    def __init__(self) -> None:
        self._interruption: type[BaseException] | None = None
        self.stopping = False
        signal.signal(signal.SIGALRM, self._interrupt)

    @contextmanager
    def set_to(self, limit: timedelta) -> Iterator[None]:
        """Raise `OutOfTime` inside the block once it has run this long, or `WorkerStopping`."""
        if self.stopping:
            raise WorkerStopping
        self._interruption = OutOfTime
        signal.setitimer(signal.ITIMER_REAL, limit.total_seconds())
        try:
            yield
        finally:
            self._interruption = None
            signal.setitimer(signal.ITIMER_REAL, 0)

    @contextmanager
    def deferring_sigterm(self) -> Iterator[None]:
        """Let SIGTERM end the process only after this block. An idle worker has nothing to lose."""
        before = signal.signal(signal.SIGTERM, self._stop_soon)
        try:
            yield
        finally:
            signal.signal(signal.SIGTERM, before)
            if self.stopping:
                signal.raise_signal(signal.SIGTERM)

    def _stop_soon(self, *_: object) -> None:
        self.stopping = True
        if signal.getitimer(signal.ITIMER_REAL)[0] > STOP_GRACE_SECONDS:
            self._interruption = WorkerStopping
            signal.setitimer(signal.ITIMER_REAL, STOP_GRACE_SECONDS)

    def _interrupt(self, *_: object) -> None:
        if self._interruption:
            raise self._interruption


@contextmanager
def exit_if_stuck(limit: timedelta) -> Iterator[None]:
    """Native code hears no alarm. This logs where it is stuck and ends the process, GIL or not."""
    faulthandler.dump_traceback_later(limit.total_seconds() + STUCK_GRACE_SECONDS, exit=True)
    try:
        yield
    finally:
        faulthandler.cancel_dump_traceback_later()
