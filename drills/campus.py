"""A mock Moodle with simulated courses, which launches, syncs and takes grades and messages."""

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import count

from werkzeug import Response

from courselight.adapters.moodle.web_services.needs import Function
from courselight.lti.deep_linking import TARGET_VARIABLE
from courselight.lti.service_client import request_token
from courselight.lti.vocabulary import GRADES_CLAIM, MOODLE, SCOPES
from courselight.services.courses.link_targets import PRACTICE
from courselight.services.lti.tool_keys import signing_key
from courselight.services.moodle.access import access_of, save_token
from courselight.services.outbox.letters import Letter
from courselight.services.outbox.posting import post
from courselight.services.site import Site
from courselight.store.tables.courses import Course, Person
from courselight.store.tables.platforms import Deployment
from tests.support.factories import make_course, rows
from tests.support.lms import Lms, product, student
from tests.support.moodle import Moodle
from tests.support.questions import fill_topic
from tests.support.servers import serving

FIRST_STUDENT = 100  # Moodle's id, clear of the mock's own people
_message_numbers = count(1)


@dataclass(frozen=True)
class Call:
    """A grade or a message that the LMS has stored and not yet confirmed."""

    kind: str
    port: int  # the caller's


class _ManyCourses(Moodle):
    """Every course has the same contents and people."""

    def core_course_get_courses_by_field(self, form):
        return {"courses": [self.course | {"id": int(form.get("value", 2)), "enddate": 0}]}


class Campus:
    def __init__(self, site: Site, servers: ExitStack, students: int) -> None:
        self.site = site
        self.subjects = [str(FIRST_STUDENT + number) for number in range(students)]
        self.before_confirming: Callable[[Call], None] = lambda call: None
        self.fault: Callable[[dict], Response] | None = None  # replies in the LMS's place
        self.posted: list[str] = []  # the subjects of the messages that were asked for
        self.moodle = _ManyCourses()
        self.moodle.enrolled += map(int, self.subjects)
        self.lms = Lms(site, lambda app, port: servers.enter_context(serving(self._serve, port)))
        self.lms.register()
        # As in a connection check, the LMS reads our keys once before the term begins.
        request_token(self.lms.transport, self.lms.platform, signing_key(site), SCOPES, site.now())
        [self.deployment] = rows(site, Deployment, platform_id=self.lms.platform.id)
        save_token(
            site, access_of(site, self.lms.platform.id, self.deployment.id), self.moodle.token
        )

    def add_course(self, questions: int, fill: Callable = fill_topic) -> Course:
        course = make_course(self.site, self.deployment)
        fill(self.site, course, questions)
        return course

    def claims(self, course: Course, subject: str) -> dict:
        """Of a student who opens the course's graded practice link."""
        link = {GRADES_CLAIM: self.lms.services(column=course.id)[GRADES_CLAIM]}
        who = student(subject, course=course.context_id, **{TARGET_VARIABLE: PRACTICE})
        return who | link | product(MOODLE)

    def write_to(self, course: Course, subjects: Iterable[str]) -> list[str]:
        """Asks for a message to each, and gives the messages' subjects."""
        people = rows(self.site, Person, deployment_id=self.deployment.id)
        ids = {person.subject: person.id for person in people}
        letters = {f"Message {next(_message_numbers)}": ids[subject] for subject in subjects}
        with self.site.database.write() as session:
            for key, recipient_id in letters.items():
                whose = {"course_id": course.id, "recipient_id": recipient_id}
                post(self.site, session, Letter(key, "Simulated."), key=key, **whose)
        self.posted += letters
        return list(letters)

    def inbox(self) -> Counter[str]:
        return Counter(text.partition("\n")[0] for _, text in list(self.moodle.inbox))

    def gradebook(self, course: Course) -> dict[str, float]:
        scores = (one for one in list(self.lms.scores) if one["column"] == course.id)
        return {one["userId"]: one["scoreGiven"] for one in scores}

    def _serve(self, environ, start_response):
        if fault := self.fault:
            return fault(environ)(environ, start_response)
        path = environ["PATH_INFO"]
        app = self.moodle if path.startswith("/webservice/") else self.lms.app
        reply = app(environ, start_response)
        if path.endswith("/scores"):
            self.before_confirming(Call("grade", int(environ["REMOTE_PORT"])))
        elif app is self.moodle and environ["werkzeug.request"].form["wsfunction"] == Function.SEND:
            self.before_confirming(Call("message", int(environ["REMOTE_PORT"])))
        return reply
