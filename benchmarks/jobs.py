"""How soon `serve` answers, how soon a queued job starts, its memory, and how soon it stops."""

import os
import random
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import monotonic, sleep

import psutil

from courselight.cli.address import is_healthy
from courselight.services.monitoring.pulses import readiness
from courselight.services.site import open_site
from courselight.settings import Settings
from courselight.tasks.waking import waking_workers
from tests.support.jobs import queue_job, stored_jobs
from tests.support.servers import free_port, running, wait_until

JOBS = 20


def seconds_until_started(site):
    queue_job(site, "tidy_up")
    job_id = stored_jobs(site, kind="tidy_up")[-1].id
    (job,) = wait_until(lambda: stored_jobs(site, id=job_id, state="done"))
    sleep(random.uniform(0.1, 0.2))  # out of step with the broker's polling
    return (job.started_at - job.created_at).total_seconds()


def megabytes(pid):
    parent = psutil.Process(pid)
    return sum(one.memory_full_info().pss for one in [parent, *parent.children(True)]) / 1e6


def main():
    with TemporaryDirectory() as folder:
        settings = Settings(
            data_dir=Path(folder), port=free_port(), database_url=None, broker_url=None
        )
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("COURSELIGHT_")}
        began = monotonic()
        with running(
            [sys.executable, "-m", "courselight", "serve"],
            env=inherited | settings.as_environment(),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ) as serve:
            wait_until(lambda: is_healthy(settings))
            print(f"First start, until /healthz answers: {monotonic() - began:.1f} s")
            site = waking_workers(open_site(settings))
            seconds_until_started(site)  # waits for the worker to come up
            waits = [seconds_until_started(site) for _ in range(JOBS)]
            print(f"Queued to started, SQLite broker, median of {JOBS}: {median(waits):.3f} s")
            wait_until(lambda: all(readiness(site.database, site.now()).values()))
            print(f"Memory with no course (PSS): {megabytes(serve.pid):.0f} MB")
            began = monotonic()
        print(f"Stop: {monotonic() - began:.1f} s")


if __name__ == "__main__":
    main()
