"""SIGKILL for each process in turn, while a class practises and grades and messages go out."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from threading import Lock

import click

from drills import recovery
from drills.campus import Call, Campus
from drills.installation import Installation, installed
from drills.promises import Promise, comes_true, only_clear_refusals, promises_to
from drills.report import print_row
from drills.students import QUESTIONS, Class
from tests.support.jobs import queue_job
from tests.support.servers import wait_until

STUDENTS = 400
MESSAGES = 30  # in each turn
_CALM_SECONDS = 2

Kill = Callable[[Call], None]


def run(stack: str, folder: Path, students: int = STUDENTS) -> list[Promise]:
    with ExitStack() as running:
        tool = running.enter_context(
            installed(stack, folder, folder, job_lease_seconds=recovery.LEASE_SECONDS)
        )
        campus = Campus(tool.site, running, students)
        group = Class(campus, campus.add_course(QUESTIONS))
        times = []
        print_row("Killed", recovery.HEADINGS)
        with group.practising():
            wait_until(lambda: len(group.acknowledged) > students / 2)
            for name, (moment, kill) in _turns(tool).items():
                time.sleep(_CALM_SECONDS)
                turn = recovery.time_recovery(group, _strike(group, moment, kill))
                print_row(name, turn)
                times += turn
        by_itself = None not in times and not tool.service.restarts
        return [
            *promises_to(group),
            only_clear_refusals(group.refusals),
            Promise("The service recovers by itself", by_itself, f"{group.resent} requests resent"),
        ]


def _turns(tool: Installation) -> dict[str, tuple[str, Kill]]:
    """For each victim, what the LMS is taking at that moment, and the kill."""

    def kill_caller(call: Call) -> None:
        tool.caller_from(call.port).kill()

    turns: dict[str, tuple[str, Kill]] = {
        "Web process": ("grade", lambda _: tool.part("web").kill()),
        "Worker, sending a grade": ("grade", kill_caller),
        "Worker, sending a message": ("message", kill_caller),
        "Scheduler": ("message", lambda _: tool.part("scheduler").kill()),
    }
    if tool.redis and tool.postgres:
        turns["Redis"] = ("grade", lambda _: tool.redis.kill())
        turns["PostgreSQL"] = ("message", lambda _: tool.postgres.kill())
    return turns


def _strike(group: Class, moment: str, kill: Kill) -> float:
    """Kills after the LMS has stored something and before it says so, and gives the time."""
    campus, first, struck = group.campus, Lock(), []

    def before_confirming(call: Call) -> None:
        if call.kind == moment and first.acquire(blocking=False):
            kill(call)
            struck.append(time.monotonic())

    campus.before_confirming = before_confirming
    queue_job(campus.site, "refresh_grades")
    campus.write_to(group.course, campus.subjects[:MESSAGES])
    if not comes_true(lambda: struck, recovery.LIMIT_SECONDS):
        raise click.ClickException(f"No {moment} has reached the LMS since the last turn")
    return struck[0]
