"""Jobs that misbehave on request, and note in a file what they did."""

import os
import time
from datetime import timedelta

from courselight.tasks.queues import Queue
from courselight.tasks.registry import job

MINUTE = timedelta(minutes=1)


def _note(site, name, line):
    with (site.settings.data_dir / f"{name}.notes").open("a") as notes:
        print(line, file=notes)


@job(time_limit=MINUTE)
def brief(site, name):
    _note(site, name, "done")


@job(time_limit=MINUTE)
def gated(site, name):
    _note(site, name, os.getpid())
    while not (site.settings.data_dir / f"{name}.gate").exists():
        time.sleep(0.02)
    _note(site, name, "done")


@job(time_limit=MINUTE, queue=Queue.SLOW)
def training(site, name):
    gated(site, name)


@job(time_limit=timedelta(seconds=0.3), max_attempts=1)
def endless(site):
    while True:
        try:
            time.sleep(0.01)
        except Exception:
            continue


@job(time_limit=timedelta(seconds=0.3), max_attempts=1, queue=Queue.SLOW)
def deaf(site):
    """Like native code, it runs no line of Python."""
    time.sleep(600)
