"""`courselight serve` and the servers that it needs, as processes that a drill may kill."""

import os
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
import psycopg

from courselight.cli.address import is_healthy
from courselight.services.site import Site, open_site
from courselight.settings import Settings
from tests.support.servers import free_port, new_postgres, wait_until

STACKS = {"sqlite": "SQLite", "postgresql": "PostgreSQL with Redis"}
RESTART_SECONDS = 3
OPEN_FILES = 1024  # the soft limit that systemd and most shells give a program


class Daemon:
    """Starts a server again whenever it ends, as a service manager does."""

    def __init__(self, command: list, log: Path, **options) -> None:
        self._command, self._log, self._options = command, log, options
        self.restarts = 0
        self._stopping = threading.Event()
        self._keeper = threading.Thread(target=self._keep_running, daemon=True)

    def __enter__(self) -> "Daemon":
        self._start()
        self._keeper.start()
        return self

    def __exit__(self, *_) -> None:
        self._stopping.set()
        self._keeper.join()
        self.kill()
        self._process.wait()

    def processes(self) -> list[psutil.Process]:
        with suppress(psutil.NoSuchProcess):
            return [self._process, *self._process.children(recursive=True)]
        return []

    def kill(self) -> None:
        for process in self.processes():
            with suppress(psutil.NoSuchProcess):
                process.kill()

    def _start(self) -> None:
        with self._log.open("ab") as log:
            output = {"stdout": log, "stderr": log}
            self._process = psutil.Popen(self._command, **self._options | output)

    def _keep_running(self) -> None:
        while not self._stopping.wait(0.05):
            if self._process.poll() is not None and not self._stopping.wait(RESTART_SECONDS):
                self.restarts += 1
                self._start()


@dataclass(frozen=True)
class Installation:
    site: Site  # the drill's own way into the database
    service: Daemon
    postgres: Daemon | None
    redis: Daemon | None

    def part(self, name: str) -> psutil.Process:
        """The process that does this part's work: for the web, the one that runs the pages."""
        parts = self.service.processes()[0].children()
        [part] = [one for one in parts if " ".join(one.cmdline()).split()[-1:] == [name]]
        return max([part, *part.children()], key=lambda one: one.memory_info().rss)

    def caller_from(self, port: int) -> psutil.Process:
        """The one of the service's processes whose connection has this port."""
        return next(
            process
            for process in self.service.processes()
            if any(one.laddr.port == port for one in process.net_connections("tcp"))
        )


@contextmanager
def installed(stack: str, disk: Path, logs: Path, **settings) -> Iterator[Installation]:
    """All data goes on `disk`."""
    with ExitStack() as running:
        postgres = redis = database_url = broker_url = None
        if stack == "postgresql":
            postgres, database_url = running.enter_context(_postgres(disk, logs))
            redis, broker_url = running.enter_context(_redis(disk, logs))
        chosen = Settings(
            data_dir=disk / "courselight",
            database_url=database_url,
            broker_url=broker_url,
            port=free_port(),
            **settings,
        )
        site = open_site(chosen)
        running.callback(site.database.close)
        command = ["prlimit", f"--nofile={OPEN_FILES}:", sys.executable, "-m", "courselight"]
        environment = os.environ | chosen.as_environment()
        service = Daemon([*command, "serve"], logs / "courselight.log", env=environment)
        running.enter_context(service)
        wait_until(lambda: is_healthy(chosen))
        yield Installation(site, service, postgres, redis)


@contextmanager
def _postgres(disk: Path, logs: Path) -> Iterator[tuple[Daemon, str]]:
    folder, port = disk / "postgresql", free_port()
    folder.mkdir()
    command, options = new_postgres(folder, port, durable=True)
    url = f"postgresql://tests@127.0.0.1:{port}/postgres"
    with Daemon(command, logs / "postgresql.log", **options) as daemon:
        wait_until(lambda: psycopg.connect(url)).close()
        yield daemon, url


@contextmanager
def _redis(disk: Path, logs: Path) -> Iterator[tuple[Daemon, str]]:
    port = free_port()
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with Daemon(command, logs / "redis.log", cwd=disk) as daemon:
        wait_until(lambda: socket.create_connection(("127.0.0.1", port))).close()
        yield daemon, f"redis://127.0.0.1:{port}/0"
