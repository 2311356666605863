"""Jobs that misbehave on request, and note in a file what they did."""

import os
import signal
import time
from datetime import timedelta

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


@job(time_limit=MINUTE, slow=True)
def training(site, name):
    gated(site, name)


@job(time_limit=timedelta(seconds=0.3), max_attempts=1)
def endless(site):
    while True:
        try:
            time.sleep(60)
        except Exception:
            continue


@job(time_limit=timedelta(seconds=0.3), max_attempts=1)
def deaf(site):
    """Like native code, it does not hear the alarm."""
    signal.signal(signal.SIGALRM, signal.SIG_IGN)
    time.sleep(600)
