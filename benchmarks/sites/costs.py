"""What a piece of work costs this process and the site's database server. Linux only."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter, process_time

import psutil

from courselight.services.site import Site


@dataclass
class Cost:
    wall: float = 0
    cpu: float = 0
    database_cpu: float = 0  # of PostgreSQL. SQLite's is in `cpu`
    peak_megabytes: float = 0


@contextmanager
def cost_of(site: Site) -> Iterator[Cost]:
    cost, before = Cost(), (perf_counter(), process_time(), database_cpu(site))
    Path("/proc/self/clear_refs").write_text("5")  # forgets the earlier peak
    yield cost
    cost.wall, cost.cpu = perf_counter() - before[0], process_time() - before[1]
    cost.database_cpu = database_cpu(site) - before[2]
    cost.peak_megabytes = peak_megabytes(psutil.Process())


def database_cpu(site: Site) -> float:
    if site.database.is_sqlite:
        return 0
    pid = (site.settings.data_dir / "data" / "postmaster.pid").read_text().split()[0]
    return cpu_with_children(psutil.Process(int(pid)))


def cpu_with_children(parent: psutil.Process) -> float:
    total = 0.0
    for process in (parent, *parent.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])  # with the children that have ended
    return total


def peak_megabytes(process: psutil.Process) -> float:
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6
