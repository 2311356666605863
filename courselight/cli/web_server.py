"""The application on granian, which runs it in a process of its own."""

import gc
import multiprocessing
import os
import resource
import signal
from threading import Thread
from typing import TYPE_CHECKING

from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels

from courselight.cli.address import listening_address
from courselight.cli.logs import start_logging
from courselight.settings import Settings, load_settings

if TYPE_CHECKING:
    from flask import Flask

_THREADS = 4  # a launch may wait on the LMS for its keys; more only contend for the interpreter
_STOP_SECONDS = 5
_CONNECTIONS = 4096
_OPEN_FILES = 4 * _CONNECTIONS  # a reply may hold a file open too


def run_web_server(settings: Settings, factory: str = f"{__name__}:application") -> None:
    # Each connection is an open file, and the usual soft limit of 1,024 is less than one crowd.
    hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard_limit, _OPEN_FILES), hard_limit))
    Granian(
        factory,
        factory=True,
        process_name="courselight web",
        interface=Interfaces.WSGI,
        address=str(listening_address(settings)),
        port=settings.port,
        http=HTTPModes.http1,
        websockets=False,
        blocking_threads=_THREADS,
        backlog=_CONNECTIONS,
        workers_kill_timeout=_STOP_SECONDS,
        log_access=False,  # a launch's query string names the person
        log_level=LogLevels.error,
        log_dictconfig={"handlers": {}, "loggers": {"_granian": {"propagate": True}}},
    ).serve()


def application() -> "Flask":
    # Imported here so that granian's own parent process does not hold a second copy.
    from courselight.services.monitoring.pulses import on_every_beat
    from courselight.services.site import open_site
    from courselight.tasks.waking import waking_workers
    from courselight.web.app import create_app

    start_logging("web")
    Thread(target=_stop_with_parent, daemon=True).start()
    app = create_app(waking_workers(open_site(load_settings())))
    on_every_beat(app.extensions["tally"].store)
    gc.set_threshold(20_000)  # a request makes thousands of objects and hardly a cycle
    gc.freeze()  # or each full collection walks all that was imported, stalling a request for 80 ms
    return app


def _stop_with_parent() -> None:
    """Left alone, granian's worker outlives a parent that is killed, and keeps the port."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)
