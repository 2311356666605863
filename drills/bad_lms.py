"""One LMS goes wrong, with many courses waiting on it, while a course on another is timed."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import median
from threading import Event

from sqlalchemy import select

from courselight.lti.signing import SigningKey
from courselight.services.jobs.queue import retry_now
from courselight.store.tables.courses import Membership, Person
from courselight.store.tables.jobs import Job, JobState
from drills.browser import NO_REPLY, Browser, UnexpectedReplyError
from drills.campus import Campus
from drills.faults import FAULTS
from drills.installation import installed
from drills.promises import Promise, comes_true, grades_right, messages_once
from drills.report import print_row
from tests.support.jobs import queue_job, stored_jobs
from tests.support.practising import answer_rightly, fill_unshuffled

STUDENTS = 20  # on the bad LMS, each in a course of their own
QUESTIONS = 100
TURN_SECONDS = 6
BAD_LAUNCHES = 10  # a second
LIMIT_SECONDS = 30
# By how much the good LMS's median may exceed twice its median with no fault.
SLACK_SECONDS = {"Launch": 0.1, "Sync": 1, "Grade": 1}
_LMS_JOBS = ("sync_course", "grade_course", "deliver_messages")


class _Seat:
    """One student in one course, and what they can ask of Courselight."""

    def __init__(self, campus: Campus, subject: str) -> None:
        self.campus, self.subject, self.earned = campus, subject, 0.0
        self.course = campus.add_course(QUESTIONS, fill_unshuffled)
        self.launch()
        with campus.site.database.read() as session:
            own = select(Membership).filter_by(course_id=self.course.id).join(Person)
            self._membership = session.scalars(own.filter_by(subject=subject)).one()

    def launch(self) -> None:
        with closing(Browser(self.campus.site.settings.port, LIMIT_SECONDS)) as browser:
            claims = self.campus.claims(self.course, self.subject)
            browser.expect(200, browser.enter(self.campus.lms, claims))

    def earn_a_point(self) -> None:
        answer_rightly(self.campus.site, self._membership, 1)
        self.earned += 100 / QUESTIONS
        queue_job(self.campus.site, "grade_course", course_id=self.course.id)

    def ask_for_sync(self) -> None:
        queue_job(self.campus.site, "sync_course", course_id=self.course.id)

    def grade(self) -> float | None:
        return self.campus.gradebook(self.course).get(self.subject)

    def await_grade(self) -> None:
        self.earn_a_point()
        comes_true(lambda: self.grade() == self.earned, LIMIT_SECONDS)

    def await_sync(self) -> None:
        self.ask_for_sync()
        syncs = partial(stored_jobs, self.campus.site, kind="sync_course", course_id=self.course.id)
        comes_true(lambda: syncs()[-1].state is JobState.DONE, LIMIT_SECONDS)


def run(stack: str, folder: Path, students: int = STUDENTS) -> list[Promise]:
    with ExitStack() as running:
        site = running.enter_context(installed(stack, folder, folder)).site
        good_campus, bad = Campus(site, running, 1), Campus(site, running, students)
        good, seats = (
            _Seat(good_campus, good_campus.subjects[0]),
            [_Seat(bad, one) for one in bad.subjects],
        )
        good.await_sync()  # every process has started
        good.await_grade()
        _catch_up(bad)

        print_row(
            "The good LMS, while the other", [f"{one}: median, worst" for one in SLACK_SECONDS]
        )
        turns = {}
        for name, fault in {"Works": None, **FAULTS}.items():
            turns[name] = waits = _turn(good, seats, fault)
            print_row(name, [f"{median(one):.2f}, {max(one):.2f} s" for one in waits.values()])
            _catch_up(bad)

        usual = turns.pop("Works")
        earned = {seat.course.id: seat.earned for seat in seats}
        return [
            *(
                undelayed(what, usual[what], {n: turn[what] for n, turn in turns.items()})
                for what in usual
            ),
            grades_right(earned, {seat.course.id: seat.grade() for seat in seats}),
            messages_once(site, bad.posted, bad.inbox()),
        ]


def undelayed(what: str, usual: list[float], under_faults: dict[str, list[float]]) -> Promise:
    allowed = 2 * median(usual) + SLACK_SECONDS[what]
    late = [
        name
        for name, waits in under_faults.items()
        if median(waits) > allowed or max(waits) > max(usual) + TURN_SECONDS / 2
    ]
    return Promise(f"A {what.lower()} on the good LMS is not held up", not late, ", ".join(late))


def _turn(good: _Seat, seats: list[_Seat], fault: Callable | None) -> dict[str, list[float]]:
    bad, over = seats[0].campus, Event()
    if fault:
        bad.fault = partial(fault, over)
    bad.lms.key = SigningKey.generate()  # so that its launches need its key set
    for seat in seats:
        seat.earn_a_point()
        seat.ask_for_sync()
        bad.write_to(seat.course, [seat.subject])
    probes = {"Launch": good.launch, "Sync": good.await_sync, "Grade": good.await_grade}
    with ThreadPoolExecutor(100) as pool:
        timings = {what: pool.submit(_time_again_and_again, one) for what, one in probes.items()}
        for seat in cycle(seats):
            if all(timing.done() for timing in timings.values()):
                break
            pool.submit(_try_to_launch, seat)
            time.sleep(1 / BAD_LAUNCHES)
        bad.fault = None
        over.set()
    return {what: timing.result() for what, timing in timings.items()}


def _time_again_and_again(action: Callable[[], None]) -> list[float]:
    waits, end = [], time.monotonic() + TURN_SECONDS
    while (began := time.monotonic()) < end:
        action()
        waits.append(time.monotonic() - began)
        time.sleep(0.2)
    return waits


def _try_to_launch(seat: _Seat) -> None:
    with suppress(UnexpectedReplyError, *NO_REPLY):
        seat.launch()


def _catch_up(campus: Campus) -> None:
    """Presses the admin's retry button, in place of the minutes that the retries would take."""

    def nothing_is_left() -> bool:
        left = select(Job).where(Job.kind.in_(_LMS_JOBS), Job.state != JobState.DONE)
        with campus.site.database.read() as session:
            jobs = session.scalars(left).all()
        for job in jobs:
            if job.state is JobState.WAITING and job.can_be_retried:
                retry_now(campus.site, job.id)
        time.sleep(0.2)
        return not jobs

    comes_true(nothing_is_left, 2 * LIMIT_SECONDS)
