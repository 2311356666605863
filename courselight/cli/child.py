"""One part of the service, in a process that the supervisor has started."""

import logging
import os
import signal
import sys
from threading import Thread
from time import sleep

from setproctitle import setproctitle

from courselight.cli.logs import start_logging
from courselight.errors import CourselightError
from courselight.services.site import open_site
from courselight.settings import Settings
from courselight.tasks.queues import Queue
from courselight.tasks.scheduler import run_scheduler
from courselight.tasks.waking import waking_workers
from courselight.tasks.worker import run_worker

WEB, SCHEDULER = "web", "scheduler"
STOP_SECONDS = 8  # within the ten that Docker allows


def run_part(part: str, settings: Settings, supervisor_id: int) -> None:
    os.setsid()  # Ctrl-C reaches the supervisor alone, and our own children share a group
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, signal.SIG_DFL)
    os.environ.update(settings.as_environment())
    setproctitle(f"courselight {part}")
    logging.root.handlers.clear()  # the supervisor's, which writes under its name
    start_logging(part)
    Thread(target=_stop_with_supervisor, args=[supervisor_id], daemon=True).start()
    try:
        _run(part, settings)
    except CourselightError as error:
        sys.exit(f"Error: {error}")
    except Exception as error:  # multiprocessing would print its text
        sys.excepthook(type(error), error, error.__traceback__)
        sys.exit(1)


def _run(part: str, settings: Settings) -> None:
    if part == WEB:
        from courselight.cli.web_server import run_web_server  # the others have no use for granian

        run_web_server(settings)
    elif part == SCHEDULER:
        run_scheduler(open_site(settings))
    else:
        run_worker(waking_workers(open_site(settings)), Queue(part.removesuffix("-worker")))


def _stop_with_supervisor(supervisor_id: int) -> None:
    """However it ends. A pipe would not tell, as parts that were forked later hold its end too."""
    while os.getppid() == supervisor_id:
        sleep(0.2)
    os.killpg(0, signal.SIGTERM)
    sleep(STOP_SECONDS)
    os.killpg(0, signal.SIGKILL)
