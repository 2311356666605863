"""Giving each kind of job real work to do in the largest course of a simulated site.

Each function queues work, and yields a word on it whenever the queued jobs should run.
"""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from datetime import timedelta
from io import BytesIO

from sqlalchemy import delete, select, update

from benchmarks.logs import ZONE, write_log
from benchmarks.sites import Copy
from courselight.adapters.moodle.web_services.needs import Function
from courselight.demo.platform import LEARNER
from courselight.practice.reminding import Choice
from courselight.records.periods import Period
from courselight.roles import Role
from courselight.services.access import current_students
from courselight.services.history import catalogue
from courselight.services.privacy.prepared_exports import order_export
from courselight.services.recommendations import administration
from courselight.services.sources import start_over
from courselight.store.tables.activity import ActivityDay, EventWeek, Source
from courselight.store.tables.courses import Course, Membership, Person
from courselight.store.tables.follow_ups import ListPreference
from courselight.store.tables.grades import GradeColumn
from courselight.store.tables.history import PastCourse
from courselight.store.tables.insights import IndexedQuestion, QuestionFeature
from courselight.store.tables.platforms import Platform
from courselight.store.tables.questions import Question
from courselight.store.tables.reminders import Subscription
from courselight.store.tables.retention import DeletionNotice, RetentionPeriod, Subject
from courselight.store.tables.styles import StyleSelection
from courselight.store.tables.uploads import Upload
from courselight.store.tables.warning_models import ModelChoice
from courselight.tasks.registry import JOB_KINDS
from courselight.web.app import create_app
from tests.support import moodle
from tests.support.clients import admin_client, client_of
from tests.support.factories import rows
from tests.support.jobs import queue_job
from tests.support.lms import Lms
from tests.support.servers import serving
from tests.support.tour.simulated import zipped
from tests.support.tour.submitting import send


def periodic(copy: Copy) -> Iterator[str]:
    for name, kind in JOB_KINDS.items():
        if kind.every:
            queue_job(copy.site, name)
            yield "periodic"


def refresh(copy: Copy) -> Iterator[str]:
    copy.bring_next_day(log_since=copy.course.starts_at)
    for occasion in ("a new day", "nothing new"):
        for kind in ("sync_course", "analyse_course", "map_course", "analyse_styles"):
            _queue(copy, kind)
        yield occasion
    _forget(copy, EventWeek, ActivityDay)
    with copy.site.database.write() as session:
        for source in session.scalars(select(Source).filter_by(course_id=copy.course.id)).all():
            start_over(session, source)
    _queue(copy, "sync_course")
    yield "the whole log"


def practice(copy: Copy) -> Iterator[str]:
    _forget(copy, QuestionFeature)
    with copy.site.database.write() as session:
        ours = select(Question.id).filter_by(course_id=copy.course.id)
        session.execute(delete(IndexedQuestion).where(IndexedQuestion.question_id.in_(ours)))
    for kind in ("index_questions", "report_knowledge", "refit_memory"):
        _queue(copy, kind)
    yield "from scratch"


def training(copy: Copy) -> Iterator[str]:
    with copy.site.database.write() as session:
        session.execute(update(ModelChoice).values(history_digest=""))
        session.execute(delete(StyleSelection))
    _queue(copy, "analyse_styles")
    queue_job(copy.site, "check_warning_models")
    queue_job(copy.site, "rank_courses", deployment_id=copy.course.deployment_id)
    yield "training"


def lti_services(copy: Copy) -> Iterator[str]:
    """The LMS runs in this process, so its time is counted too."""
    site, course = copy.site, copy.course
    with ExitStack() as servers:
        lms = Lms(site, lambda app, port: servers.enter_context(serving(app, port)))
        lms.read_tool_token = lambda token, audience: {}  # no web process publishes our keys
        lms.members = [{"user_id": one.subject, "roles": [LEARNER]} for one in _students(copy)]
        teacher = f"staff-{course.lms_id}"
        lms.members.append({"user_id": teacher, "roles": ["Instructor"]})
        with site.database.write() as session:
            session.execute(update(Platform).values(token_url=lms.details.token_url, product=None))
            session.get_one(Course, course.id).roster_url = f"{lms.url}/members"
            column = {"target": "practice", "label": "Practice", "url": f"{lms.url}/columns/1"}
            session.add(GradeColumn(course_id=course.id, **column))
        _queue(copy, "read_roster")
        for occasion in ("whole class", "nothing new"):
            _queue(copy, "grade_course")
            yield occasion


def messages(copy: Copy) -> Iterator[str]:
    site, course = copy.site, copy.course
    choice = replace(Choice(reminders=True), hour=site.now().astimezone(course.zone).hour)
    alike = {"course_id": course.id, "language": "en"}
    wish = {**vars(choice), **alike, "chosen_at": site.now(), "known_arrival": 0}
    readers = _students(copy)[::4]
    with site.database.write() as session:
        session.execute(update(Person).values(email=Person.lms_id + "@example.edu"))
        session.add_all(Subscription(person_id=one.id, **wish) for one in readers)
        teacher = copy.members[Role.INSTRUCTOR].person_id
        session.add(ListPreference(person_id=teacher, size=20, digest=True, **alike))
    _queue(copy, "send_digests")
    _queue(copy, "send_reminders")
    yield "a quarter subscribe"


def uploads(copy: Copy) -> Iterator[str]:
    site, home = copy.site, f"/courses/{copy.course.id}"
    teacher = client_of(create_app(site), copy.members[Role.INSTRUCTOR])
    bank = teacher.get(f"{home}/questions/files/export.xml").data
    send(teacher, f"{home}/questions/files", file=(BytesIO(bank), "bank.xml"))
    yield "its own export"
    size, log = len(_students(copy)), site.settings.data_dir / "log.csv"
    write_log(log, 100 * size, size - 10, Period(copy.course.starts_at, site.now()))
    send(teacher, f"{home}/data/uploads", file=(log.open("rb"), log.name), timezone=ZONE)
    yield "100 rows each"
    assert rows(site, Upload)[-1].state == "done"
    send(teacher, f"{home}/data/remove", kind="moodle_logs")
    yield "100 rows each"


def bundles(copy: Copy) -> Iterator[str]:
    site, admin = copy.site, admin_client(create_app(copy.site))
    files = {file.name: file.read_bytes() for file in (copy.built / "past" / "2").iterdir()}
    (platform,) = rows(site, Platform)
    send(admin, "/admin/past-terms/bundles", platform=platform.id, file=(zipped(files), "past.zip"))
    yield "its last run"
    catalogue = {name: files[name] for name in ("courses.parquet", "enrolments.parquet")}
    address = f"/admin/recommendations/{copy.course.deployment_id}/bundles"
    send(admin, address, file=(zipped(catalogue), "catalogue.zip"))
    yield "its last run"
    queue_job(site, "remove_past_course", course_id=rows(site, PastCourse)[0].course_id)
    yield "its last run"


def moodle_site(copy: Copy) -> Iterator[str]:
    """A second platform, with classes as large. It runs in this process, so its time counts."""
    site, lms = copy.site, moodle.Moodle()
    lms.enrolled += range(100, 100 + len(_students(copy)))
    lms.course["enddate"] = moodle.day(41)
    lms.log += [
        moodle.log_row(1000 + n, lms.enrolled[n % len(lms.enrolled)], moodle.day(1) + n)
        for n in range(20 * len(lms.enrolled))
    ]
    lms.functions.add(Function.LOG)
    runs = [lms.course | {"id": number} for number in range(2, 22)]
    lms.core_course_get_courses_by_field = lambda form: {
        "courses": [run for run in runs if form.get("value") in (None, str(run["id"]))]
    }
    with serving(lms) as port:
        lms.url = f"http://127.0.0.1:{port}"
        deployment_id = moodle.connected_course(site, lms).deployment_id
        catalogue.ask_for_listing(site, deployment_id)
        administration.use_lms(site, deployment_id)
        yield "20 courses"
        catalogue.choose_courses(site, deployment_id, [moodle.COURSE], pass_mark=50)
        yield "20 clicks each"


def export(copy: Copy) -> Iterator[str]:
    order_export(copy.site, copy.course.id)
    yield "the course"


def expiry(copy: Copy) -> Iterator[str]:
    site, long_ago = copy.site, copy.site.now() - timedelta(days=4000)
    _queue(copy, "drop_canvas_source")
    queue_job(site, "finish_erasure")
    dates = ("starts_at", "ends_at", "set_up_at", "created_at", "launched_at")
    with site.database.write() as session:
        old = update(Course).filter_by(id=copy.course.id)
        session.execute(old.values(dict.fromkeys(dates, long_ago)))
        session.add(RetentionPeriod(subject=Subject.COURSES, months=12))
        session.add(DeletionNotice(course_id=copy.course.id, delete_at=site.now()))
    queue_job(site, "expire_course", expiring_id=copy.course.id)
    yield "the course"
    assert not rows(site, Course, id=copy.course.id)


def _queue(copy: Copy, kind: str) -> None:
    queue_job(copy.site, kind, course_id=copy.course.id)


def _forget(copy: Copy, *tables: type) -> None:
    with copy.site.database.write() as session:
        for table in tables:
            session.execute(delete(table).filter_by(course_id=copy.course.id))


def _students(copy: Copy) -> list[Person]:
    with copy.site.database.read() as session:
        students = select(Person).join(Membership).where(current_students(copy.course.id))
        return list(session.scalars(students))


OCCASIONS = {
    one.__name__: one
    for one in (
        periodic,
        refresh,
        practice,
        training,
        lti_services,
        messages,
        uploads,
        bundles,
        moodle_site,
        export,
        expiry,
    )
}
