"""One part of the service, as the supervisor runs it. Settings come from the environment."""

import os
import signal
import sys
from threading import Thread
from time import sleep

from courselight.cli.logs import start_logging
from courselight.errors import CourselightError
from courselight.settings import load_settings

STOP_SECONDS = 8  # within the ten that Docker allows


def _run(part: str) -> None:
    # Each part imports only what it needs.
    if part == "web":
        from courselight.cli.web_server import run_web_server

        return run_web_server(load_settings())

    from courselight.services.site import open_site

    site = open_site(load_settings())
    if part == "scheduler":
        from courselight.tasks.scheduler import run_scheduler

        return run_scheduler(site)

    from courselight.tasks.queues import Queue
    from courselight.tasks.waking import waking_workers
    from courselight.tasks.worker import run_worker

    return run_worker(waking_workers(site), Queue(part.removesuffix("-worker")))


def _stop_with_supervisor() -> None:
    """The supervisor holds the other end of our input, which closes however it ends."""
    os.read(sys.stdin.fileno(), 1)
    # To the whole group, of which the supervisor made this process the leader.
    os.killpg(os.getpid(), signal.SIGTERM)
    sleep(STOP_SECONDS)
    os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    start_logging(sys.argv[1])
    Thread(target=_stop_with_supervisor, daemon=True).start()
    try:
        _run(sys.argv[1])
    except CourselightError as error:
        sys.exit(f"Error: {error}")
