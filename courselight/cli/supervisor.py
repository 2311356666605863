"""Keeping the parts of the service running, each as a child process."""

import logging
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from time import monotonic, sleep

from courselight.cli.address import check_address, is_healthy
from courselight.cli.child import STOP_SECONDS
from courselight.cli.logs import start_logging
from courselight.cli.safety import refuse_unsafe
from courselight.errors import LastingError
from courselight.services.site import open_site
from courselight.settings import Settings
from courselight.tasks.broker import prepare_broker
from courselight.tasks.queues import Queue

log = logging.getLogger(__name__)

WEB, SCHEDULER = "web", "scheduler"

_STEADY_SECONDS = 30  # a child that lived this long is restarted at once
_LONGEST_PAUSE_SECONDS = 30


def workers(**processes: int) -> list[str]:
    """One for each queue, unless its name says otherwise."""
    return [f"{queue}-worker" for queue in Queue for _ in range(processes.get(queue, 1))]


def supervise(
    settings: Settings,
    on_ready: Callable[[], None],
    parts: Sequence[str] = (WEB, *workers(), SCHEDULER),
) -> None:
    """Run the parts until SIGTERM or Ctrl-C. `on_ready` is called once the web part answers.

    Call it from the main thread.
    """
    start_logging("supervisor")
    refuse_unsafe(settings, is_whole_service={WEB, SCHEDULER} <= set(parts))
    if WEB in parts:
        check_address(settings)
    open_site(settings).database.close()  # a fault shows here once, not in every child
    prepare_broker(settings)
    children = [_Child(part, settings) for part in parts]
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
    def __init__(self, part: str, settings: Settings) -> None:
        self.part = part
        self._environment = os.environ | settings.as_environment()
        self._process: subprocess.Popen[bytes] | None = None
        self._starts_at = self._pause = 0.0

    def start(self) -> None:
        self._starts_at = monotonic()
        self._process = subprocess.Popen(
            # -P: a file in the current folder must not stand in for a library.
            [sys.executable, "-P", "-m", "courselight.cli.child", self.part],
            env=self._environment,
            stdin=subprocess.PIPE,  # closes when we end, even by SIGKILL, and the child sees it
            start_new_session=True,  # Ctrl-C reaches us alone, and its own children share a group
        )

    def has_ended(self) -> bool:
        return self._process is None or self._process.poll() is not None

    def restart_if_ended(self) -> None:
        if self._process and self.has_ended():
            steady = monotonic() - self._starts_at > _STEADY_SECONDS
            self._pause = 0 if steady else min(self._pause * 2 or 0.5, _LONGEST_PAUSE_SECONDS)
            self._starts_at = monotonic() + self._pause
            log.error(
                "The %s process ended with status %d and restarts in %g s",
                self.part,
                self._process.returncode,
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
        if self._process:
            with suppress(ProcessLookupError, PermissionError):  # macOS: only zombies are left
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.communicate()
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
