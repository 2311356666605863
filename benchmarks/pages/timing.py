"""How long requests took, and the CPU time and memory of the servers that answered them."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

import numpy as np
import psutil

HEADING = f"{'p50':>7}{'p95':>7}{'CPU':>7}{'first':>7}{'kB':>7}  (ms)"


@dataclass
class Timing:
    role: str
    name: str
    waits: list[float] = field(default_factory=list)  # in seconds
    cpu_seconds: float = 0
    first: float | None = None  # the wait of the visit that found the page, which is not in `waits`
    size: int = 0

    @property
    def p95(self) -> float:
        return 1000 * np.percentile(self.waits, 95)

    def __str__(self) -> str:
        median, cpu = 1000 * np.median(self.waits), 1000 * self.cpu_seconds / len(self.waits)
        first = f"{1000 * self.first:7.0f}{self.size / 1000:7.0f}" if self.first else " " * 14
        return f"{median:7.1f}{self.p95:7.1f}{cpu:7.1f}{first}  {self.role:<10} {self.name}"


class Stopwatch:
    """Counts every process that this one has started: the web server, and PostgreSQL if in use."""

    def __init__(self, port: int, repeats: int) -> None:
        self.repeats = repeats
        self._web = max(
            (one for one in _servers() if any(c.laddr.port == port for c in one.net_connections())),
            key=lambda one: one.memory_info().rss,
        )

    @contextmanager
    def timing(self, role: str, name: str) -> Iterator[Timing]:
        servers, timing = _servers(), Timing(role, name)
        before = _cpu_seconds(servers)
        yield timing
        after = _cpu_seconds(servers)
        timing.cpu_seconds = sum(after[server] - before[server] for server in after)

    def web_memory(self) -> str:
        memory = self._web.memory_full_info()
        return f"{memory.rss / 1e6:.0f} MB ({memory.uss / 1e6:.0f} MB shared with no other process)"


def _servers() -> list[psutil.Process]:
    return psutil.Process().children(recursive=True)


def _cpu_seconds(servers: list[psutil.Process]) -> dict[int, float]:
    spent = {}
    for server in servers:
        with suppress(psutil.NoSuchProcess):  # PostgreSQL's helpers come and go
            spent[server.pid] = sum(server.cpu_times()[:2])
    return spent
