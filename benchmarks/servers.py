"""The tool, and whatever it is compared with, as real processes on the same kind of server."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection

from courselight.settings import Settings
from tests.support.servers import free_port, running, wait_until


@contextmanager
def serving_tool(settings: Settings) -> Iterator[int]:
    with _serving(settings, "-m", "courselight", "web") as port:
        yield port


@contextmanager
def serving_peer(settings: Settings, factory: str) -> Iterator[int]:
    """`factory` is `module:function`, which makes a WSGI application."""
    program = (
        "from courselight.cli.web_server import run_web_server;"
        "from courselight.settings import load_settings;"
        f"run_web_server(load_settings(), {factory!r})"
    )
    with _serving(settings.model_copy(update={"port": free_port()}), "-c", program) as port:
        yield port


@contextmanager
def _serving(settings: Settings, *arguments: str) -> Iterator[int]:
    def replies() -> bool:
        probe = HTTPConnection("127.0.0.1", settings.port)
        probe.request("GET", "/healthz")
        return bool(probe.getresponse().read())

    environment = os.environ | settings.as_environment()
    with running([sys.executable, *arguments], env=environment, stdout=subprocess.DEVNULL):
        wait_until(replies)
        yield settings.port
