"""A whole year opens Courselight for the first time, all in the same instant."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median
from threading import Barrier

from courselight.store.tables.courses import Course
from courselight.store.tables.sessions import LaunchSession
from drills.browser import Browser
from drills.campus import Campus
from drills.installation import installed
from drills.promises import Promise
from drills.report import print_row
from drills.students import QUESTIONS
from tests.support.factories import rows

STUDENTS = 1000
LIMIT_SECONDS = 60


def run(stack: str, folder: Path, students: int = STUDENTS) -> list[Promise]:
    with ExitStack() as running:
        tool = running.enter_context(installed(stack, folder, folder))
        site = tool.site
        campus = Campus(site, running, students)
        course, together = campus.add_course(QUESTIONS), Barrier(students + 1)
        effort = sum(tool.part("web").cpu_times()[:2])
        with ThreadPoolExecutor(students) as pool:
            tries = [pool.submit(_land, campus, course, one, together) for one in campus.subjects]
            began = time.monotonic()
            together.wait()
        errors = Counter(repr(error) for one in tries if (error := one.exception()))
        waits = [one.result() - began for one in tries if not one.exception()] or [float("inf")]
        admitted = {one.person_id for one in rows(site, LaunchSession, course_id=course.id)}
        effort = sum(tool.part("web").cpu_times()[:2]) - effort
    print_row("", ("First", "Median", "Last"))
    print_row("Landing page loaded after", (min(waits), median(waits), max(waits)))
    print_row("CPU time of the web process", [effort])
    faults = "; ".join(f"{times} x {error}" for error, times in errors.items())
    return [
        Promise(f"{students} students launch with no error", not errors, faults),
        Promise("All land within a minute", max(waits) < LIMIT_SECONDS, ""),
        Promise("Each has a session of their own", len(admitted) == students, ""),
    ]


def _land(campus: Campus, course: Course, subject: str, together: Barrier) -> float:
    claims = campus.claims(course, subject)
    with closing(Browser(campus.site.settings.port, LIMIT_SECONDS)) as browser:
        together.wait()
        browser.load(browser.enter(campus.lms, claims))
    return time.monotonic()
