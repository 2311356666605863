"""The forms that a whole class sends, each by other students in turn."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from urllib.parse import parse_qsl, urlsplit

from flask import Flask
from sqlalchemy import select, update

from benchmarks.pages.timing import Stopwatch, Timing
from benchmarks.pages.visitor import Visitor
from benchmarks.sites import Copy
from courselight.demo.platform import LEARNER, LtiPlatform, person_in_course
from courselight.services.access import current_students
from courselight.store.tables.courses import Membership, Person
from courselight.store.tables.platforms import Platform
from courselight.store.tables.questions import Topic
from courselight.store.tables.quizzes import Attempt, Quiz
from tests.support.clients import page_of
from tests.support.factories import rows
from tests.support.servers import free_port, serving
from tests.support.tour.submitting import answer_to

_BY_SCRIPT = {"Accept": "application/json"}


def time_forms(copy: Copy, lms: LtiPlatform, watch: Stopwatch) -> Iterator[Timing]:
    site, course, home = copy.site, copy.course, f"/courses/{copy.course.id}"
    (exam,) = rows(site, Quiz, course_id=course.id, title="Open test")
    has_sat = select(Attempt.person_id).filter_by(quiz_id=exam.id)
    with site.database.read() as session:
        students = session.execute(
            select(Membership, Person)
            .join(Person)
            .where(current_students(course.id), Person.id.not_in(has_sat))
            .order_by(Person.id)
            .limit(watch.repeats)
        ).all()
    people = {Visitor.member(site, membership): person for membership, person in students}
    replies = {}

    def timed(name: str, action: Callable[[Visitor], object]) -> Timing:
        with watch.timing("student", f"POST {name}") as timing:
            for student in people:
                before = len(student.waits)
                replies[name, student] = action(student)
                timing.waits.append(sum(student.waits[before:]))
        return timing

    def made_by(name: str, student: Visitor) -> str:
        return replies[name, student].location

    def launch(student: Visitor) -> None:
        person = people[student]
        claims = person_in_course(
            person.subject, person.name, LEARNER, course.context_id, course.title
        )
        begun = student.post("/lti/login", lms.login_fields(claims))
        login = dict(parse_qsl(urlsplit(begun.location).query))
        token = lms.key.sign(lms.launch_claims(login["nonce"], claims), lms.clock())
        proof = begun.headers["Set-Cookie"].partition(";")[0]
        student.post("/lti/launch", {"state": login["state"], "id_token": token}, Cookie=proof)

    yield timed("login and launch", launch)
    start = "start a session"
    yield timed(start, lambda one: one.post(f"{home}/practice/sessions"))
    forms = {one: page_of(one.get(made_by(start, one))).select_one("main form") for one in people}
    answers = {one: answer_to(form, "text").to_dict(False) for one, form in forms.items()}
    yield timed("answer", lambda one: one.post(forms[one]["action"], answers[one], **_BY_SCRIPT))

    topics = [topic.key for topic in rows(site, Topic, course_id=course.id)]
    self_test = {"topics": topics, "length": 20}
    yield timed("start a self-test", lambda one: one.post(f"{home}/quizzes/self-test", self_test))
    yield timed("join the competition", lambda one: one.post(f"{home}/quizzes/competition/join"))
    yield timed("start a round", lambda one: one.post(f"{home}/quizzes/competition/rounds"))
    start = "start an exam"
    yield timed(start, lambda one: one.post(f"{home}/quizzes/{exam.key}/start"))
    yield timed(
        "save an exam's answer",
        lambda one: one.post(f"{made_by(start, one)}/1/save", {"choice": 0}, **_BY_SCRIPT),
    )
    yield timed("hand in an exam", lambda one: one.post(f"{made_by(start, one)}/hand-in"))


@contextmanager
def launching_lms(copy: Copy) -> Iterator[LtiPlatform]:
    """Takes the place of the site's own platform, which has no server."""
    port, app = free_port(), Flask(__name__)
    lms = LtiPlatform(f"http://127.0.0.1:{port}", copy.site.settings.origin)
    app.register_blueprint(lms.blueprint)
    names = ("issuer", "client_id", "auth_url", "token_url", "jwks_url")
    with copy.site.database.write() as session:
        session.execute(update(Platform).values({one: getattr(lms.details, one) for one in names}))
    with serving(app, port):
        yield lms
