"""A simulated class that practises over HTTP, and notes every answer that was acknowledged."""

import json
import re
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from random import Random
from threading import Event

from courselight.store.tables.courses import Course
from drills.browser import NO_REPLY, Browser, Reply, UnexpectedReplyError
from drills.campus import Campus

QUESTIONS = 200
OPTIONS = ("Alpha", "Beta", "Gamma")  # of `make_question`; the first is right
THINKING_SECONDS = 5  # on average
# As in static/js/asking.js and practice.js.
FIRST_PATIENCE_SECONDS, LONGEST_PATIENCE_SECONDS = 8, 64
FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 0.5, 10

_STEP = re.compile(r'<form class="step"[^>]* action="([^"]+/(\d+)/(\d+))".*?</form>', re.S)
_CSRF = re.compile(r'name="csrf_token" value="(\w+)"')
_PROMPT = re.compile(r"Prompt \w+ \d+")
_OPTION = re.compile("|".join(OPTIONS))


@dataclass(frozen=True)
class Given:
    subject: str
    session_id: int
    position: int
    prompt: str
    option: str


class Class:
    def __init__(self, campus: Campus, course: Course) -> None:
        self.campus, self.course = campus, course
        self.acknowledged: list[Given] = []
        self.stored_at: list[float] = []  # when each of those was sent for the last time
        self.resent = 0
        self.refusals: Counter[tuple[int, str]] = Counter()  # by status and text
        self.gave_up: list[str] = []
        self.bell = Event()  # after it, students only finish the answer that they have sent
        self.last_call = float("inf")

    def answered_since(self, moment: float) -> bool:
        return max(self.stored_at[-50:], default=0) > moment

    @contextmanager
    def practising(self) -> Iterator[None]:
        students = [_Student(self, subject) for subject in self.campus.subjects]
        students[0].arrive()  # alone, so that nobody waits for the LMS's keys
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(_Student.arrive, students[1:]))
        with ThreadPoolExecutor(len(students)) as pool:
            lessons = [pool.submit(student.practise) for student in students]
            try:
                yield
            finally:
                self.last_call = time.monotonic() + 60
                self.bell.set()
        self.gave_up = [repr(error) for one in lessons if (error := one.exception())]


class _Student:
    def __init__(self, group: Class, subject: str) -> None:
        self._class, self._subject, self._random = group, subject, Random(subject)
        self._browser = Browser(group.campus.site.settings.port, FIRST_PATIENCE_SECONDS)

    def arrive(self) -> None:
        claims = self._class.campus.claims(self._class.course, self._subject)
        self._home = self._browser.enter(self._class.campus.lms, claims)
        self._csrf = {"csrf_token": _CSRF.search(self._browser.expect(200, self._home).text)[1]}
        self._page = self._start()
        self._browser.close()

    def practise(self) -> None:
        while not self._class.bell.wait(self._random.uniform(0, 2 * THINKING_SECONDS)):
            step = _STEP.search(self._page)
            self._page = self._answer(step) if step else self._start()
        self._browser.close()

    def _start(self) -> str:
        started = self._insist(f"{self._home}sessions", self._csrf)[0]
        return self._insist(started.location)[0].text

    def _answer(self, step: re.Match) -> str:
        option = OPTIONS[0] if self._random.random() < 0.7 else self._random.choice(OPTIONS[1:])
        form = self._csrf | {"choice": _OPTION.findall(step[0]).index(option)}
        reply, sent_at = self._insist(step[1], form, "application/json")
        prompt = _PROMPT.search(step[0])[0]
        given = Given(self._subject, int(step[2]), int(step[3]), prompt, option)
        self._class.acknowledged.append(given)
        self._class.stored_at.append(sent_at)
        return json.loads(reply.text)["html"]

    def _insist(self, path: str, *request) -> tuple[Reply, float]:
        """Sends again until there is a reply, as the page's script does."""
        pause = FIRST_PAUSE_SECONDS
        while (sent_at := time.monotonic()) < self._class.last_call:
            try:
                reply = self._browser.send(path, *request)
            except TimeoutError:
                self._browser.patience = min(2 * self._browser.patience, LONGEST_PATIENCE_SECONDS)
            except NO_REPLY:
                pass
            else:
                self._browser.patience = FIRST_PATIENCE_SECONDS
                if reply.status < 400:
                    return reply, sent_at
                self._class.refusals[reply.status, _words(reply)] += 1
                if reply.status < 500:
                    raise UnexpectedReplyError(f"HTTP {reply.status}: {_words(reply)}")
            self._class.resent += 1
            time.sleep(pause)
            pause = min(2 * pause, LONGEST_PAUSE_SECONDS)
        raise TimeoutError("The service never came back")


def _words(refusal: Reply) -> str:
    said = re.search(r'"error": ?"(.*?)"|</h1>\s*<p>(.*?)</p>', refusal.text)
    return (said[1] or said[2]) if said else refusal.text[:80]
