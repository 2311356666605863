"""Keeping the parts of the service running, each as a child process."""

import gc
import logging
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing.context import ForkProcess, SpawnProcess
from time import monotonic, sleep

from courselight.cli.address import check_address, is_healthy
from courselight.cli.child import SCHEDULER, STOP_SECONDS, WEB, run_part
from courselight.cli.logs import start_logging
from courselight.cli.safety import refuse_unsafe
from courselight.errors import LastingError
from courselight.services.site import open_site
from courselight.settings import Settings
from courselight.tasks.broker import prepare_broker
from courselight.tasks.queues import Queue
from courselight.tasks.registry import load_handlers

log = logging.getLogger(__name__)

# A part computes on one core, and more cores take more workers. On a course's small tables these
# libraries' own threads cost more than they gain.
THREAD_SETTINGS = ("POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS")
_STEADY_SECONDS = 30  # a child that lived this long is restarted at once
_LONGEST_PAUSE_SECONDS = 30


def workers(**processes: int) -> list[str]:
    """One for each queue, unless its name says otherwise."""
    return [f"{queue}-worker" for queue in Queue for _ in range(processes.get(queue, 1))]


def supervise(
    settings: Settings,
    on_ready: Callable[[], None],
    parts: Sequence[str] = (WEB, *workers(), SCHEDULER),
    *,
    fork: bool = True,
) -> None:
    """Run the parts until SIGTERM or Ctrl-C. `on_ready` is called once the web part answers.

    Call it from the main thread. Forked parts share the memory of what is loaded here, but a
    process that has other threads must not `fork`.
    """
    start_logging("supervisor")
    refuse_unsafe(settings, is_whole_service={WEB, SCHEDULER} <= set(parts))
    if WEB in parts:
        check_address(settings)
    open_site(settings).database.close()  # a fault shows here once, not in every child
    prepare_broker(settings)
    for name in THREAD_SETTINGS:
        os.environ.setdefault(name, "1")
    os.environ["PYTHONSAFEPATH"] = "1"  # or a file in the current folder may stand in for a library
    if fork and list(parts) != [WEB]:
        load_handlers()
    gc.freeze()  # or each part's collector writes to the shared pages, and so copies them
    children = [_Child(part, settings, ForkProcess if fork else SpawnProcess) for part in parts]
    with _stop_signals() as received:
        try:
            for child in children:
                child.start()
                if child.part == WEB:  # it is up sooner before the others compete for the cores
                    _await_health(settings, child, received)
            if not received:
                on_ready()
            while not received:
                for child in children:
                    child.restart_if_ended()
                sleep(0.1)
        finally:
            _stop(children)


class _Child:
    def __init__(
        self, part: str, settings: Settings, kind: type[ForkProcess | SpawnProcess]
    ) -> None:
        self.part, self._settings, self._kind = part, settings, kind
        self._process: ForkProcess | SpawnProcess | None = None
        self._starts_at = self._pause = 0.0

    def start(self) -> None:
        self._starts_at = monotonic()
        self._process = self._kind(target=run_part, args=(self.part, self._settings, os.getpid()))
        self._process.start()

    def has_ended(self) -> bool:
        return self._process is None or not self._process.is_alive()

    def restart_if_ended(self) -> None:
        if self._process and self.has_ended():
            steady = monotonic() - self._starts_at > _STEADY_SECONDS
            self._pause = 0 if steady else min(self._pause * 2 or 0.5, _LONGEST_PAUSE_SECONDS)
            self._starts_at = monotonic() + self._pause
            log.error(
                "The %s process ended with status %d and restarts in %g s",
                self.part,
                self._process.exitcode,
                self._pause,
            )
            self.kill()
        if self._process is None and monotonic() >= self._starts_at:
            self.start()

    def ask_to_stop(self) -> None:
        if self._process:
            self._process.terminate()

    def kill(self) -> None:
        """With whatever it has started and left behind."""
        if self._process and self._process.pid:
            with suppress(ProcessLookupError, PermissionError):  # macOS: only zombies are left
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.kill()  # it may not have made its group yet
            self._process.join()
            self._process = None


def _await_health(settings: Settings, web: _Child, received: list[int]) -> None:
    while not received and not is_healthy(settings):
        if web.has_ended():
            raise LastingError("The web server could not start. The lines above say why.")
        sleep(0.05)


def _stop(children: list[_Child]) -> None:
    for child in children:
        child.ask_to_stop()
    deadline = monotonic() + STOP_SECONDS
    while monotonic() < deadline and not all(child.has_ended() for child in children):
        sleep(0.05)
    for child in children:
        if not child.has_ended():
            log.warning("The %s process did not stop in time and is killed", child.part)
        child.kill()


@contextmanager
def _stop_signals() -> Iterator[list[int]]:
    """Collects them. A list, as setting an `Event` in a signal handler can deadlock."""
    received: list[int] = []
    before = {
        number: signal.signal(number, lambda number, _: received.append(number))
        for number in (signal.SIGTERM, signal.SIGINT)
    }
    try:
        yield received
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
