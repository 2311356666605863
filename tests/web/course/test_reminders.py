from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import update

from courselight.practice.reminding import Choice, Wording
from courselight.roles import Role
from courselight.services.outbox.letters import unsealed
from courselight.services.practice.settings import PracticeSettings, save_practice_settings
from courselight.services.reminders.subscriptions import subscribe
from courselight.store.tables.courses import Course, Membership, Person
from courselight.store.tables.outbox import Delivery, OutgoingMessage
from courselight.store.tables.questions import Question, Topic
from courselight.web.app import create_app
from tests.support.answer_logs import practised
from tests.support.clients import client_of, page_of, text_of
from tests.support.factories import enrol, make_course, rows, viewer_of
from tests.support.jobs import queue_job, run_due_jobs
from tests.support.mail import mail_server, with_mail
from tests.support.questions import fill_topic
from tests.support.site import sqlite_only

SIX_PM_IN_TOKYO = datetime(2031, 3, 3, 9, tzinfo=UTC)


class Subscriber:
    def __init__(self, site):
        self.site = site = with_mail(site)
        self.course = make_course(site, title="Biology", timezone="Asia/Tokyo", series="BIO")
        self.questions = fill_topic(site, self.course, 12)
        self.member = enrol(site, self.course)
        self.change(Person, email="student@example.edu")

    def change(self, table, **columns):
        with self.site.database.write() as session:
            session.execute(update(table).values(columns))

    def choose(self, **choice):
        chosen = Choice(**{"reminders": True, "every_days": 1} | choice)
        subscribe(self.site, viewer_of(self.site, self.member), chosen)

    def allow_class_figures(self):
        teacher = viewer_of(self.site, enrol(self.site, self.course, Role.INSTRUCTOR))
        save_practice_settings(self.site, teacher, PracticeSettings(show_class_figures=True))

    def classmates(self, count, **options):
        members = [enrol(self.site, self.course) for _ in range(count)]
        practised(self.site, members, dict.fromkeys(self.questions[:3], 0), **options)

    def gets(self):
        """The text that the scheduler's next round posts, if any."""
        earlier = {message.id for message in rows(self.site, OutgoingMessage)}
        queue_job(self.site, "queue_reminders")
        run_due_jobs(self.site, only=["queue_reminders", "send_reminders"])
        new = [one for one in rows(self.site, OutgoingMessage) if one.id not in earlier]
        return "".join(unsealed(self.site, message.sealed_text).body for message in new)


@pytest.fixture
def reader(site, clock):
    clock.now = SIX_PM_IN_TOKYO
    return Subscriber(site)


def test_a_student_who_opts_in_gets_one_mail_and_can_stop_with_one_press(reader, clock):
    client, home = (
        client_of(create_app(reader.site), reader.member),
        f"/courses/{reader.course.id}/practice",
    )
    assert not reader.gets()
    assert "student@example.edu" in text_of(client.get(f"{home}/reminders"))
    client.post(f"{home}/reminders", data={"reminders": "on", "every_days": 1, "hour": 18})
    with mail_server(reader.site) as mailbox:
        for _ in range(2):
            queue_job(reader.site, "queue_reminders")
            run_due_jobs(reader.site)
    (mail,) = mailbox.mails
    assert mail["Subject"] == "Time to practise Biology"
    assert "A session of 10 questions" in mail.get_content()
    clock.advance(days=1)
    assert reader.gets()
    stop = page_of(client_of(client.application, reader.member).get(f"{home}/"))
    client_of(client.application, reader.member).post(
        stop.find("button", string="Stop reminders").parent["action"]
    )
    assert not rows(reader.site, OutgoingMessage, delivery=Delivery.WAITING)
    clock.advance(days=1)
    assert not reader.gets()


@sqlite_only
def test_messages_keep_to_the_chosen_hour_and_frequency(reader, clock):
    reader.choose(every_days=3, hour=8)
    sent = []
    for _ in range(4 * 12 + 6):
        if reader.gets():
            sent.append(clock.now.astimezone(reader.course.zone).strftime("%d %H"))
        clock.advance(hours=2)
    assert sent == ["04 08", "07 08"]


@sqlite_only
def test_choosing_again_brings_no_second_message(reader):
    reader.choose()
    assert reader.gets()
    reader.choose(reminders=False)
    reader.choose()
    assert not reader.gets()


@sqlite_only
def test_a_message_held_up_by_an_outage_is_dropped_before_night(reader, clock):
    reader.choose()
    assert reader.gets()
    clock.advance(hours=1)
    reader.gets()
    assert [one.delivery for one in rows(reader.site, OutgoingMessage)] == [Delivery.NOT_SENT]


@sqlite_only
@pytest.mark.parametrize(
    ("table", "columns"),
    [
        (Course, {"ends_at": SIX_PM_IN_TOKYO}),
        (Course, {"features_off": ["practice"]}),
        (Course, {"replayed_at": SIX_PM_IN_TOKYO}),
        (Membership, {"left_at": SIX_PM_IN_TOKYO}),
        (Question, {"draft": True}),
        (Person, {"email": None}),
    ],
)
def test_nothing_is_sent_without_a_course_a_reader_or_a_question(reader, table, columns):
    reader.choose()
    reader.change(table, **columns)
    assert not reader.gets()


@sqlite_only
def test_nobody_is_reminded_on_a_day_when_they_have_practised(reader, clock):
    reader.choose()
    practised(reader.site, [reader.member], {reader.questions[0]: 0}, days_ago=0.1)
    assert not reader.gets()
    clock.advance(days=1)
    assert reader.gets()


@sqlite_only
def test_reminders_lapse_in_a_course_without_an_end(reader, clock):
    reader.change(Course, ends_at=None)
    reader.choose()
    assert reader.gets()
    clock.advance(weeks=9)
    assert not reader.gets()


def test_questions_are_news_once_and_only_when_they_open(reader, clock):
    reader.choose(reminders=False, news=True)
    assert not reader.gets()
    fill_topic(reader.site, reader.course, 3, "Genes")
    with reader.site.database.write() as session:
        release = update(Topic).filter_by(title="Genes")
        session.execute(release.values(released_at=clock.now + timedelta(hours=12)))
    assert not reader.gets()
    clock.advance(days=1)
    assert "There are 3 new questions on Genes." in reader.gets()
    clock.advance(days=1)
    assert not reader.gets()


def test_the_time_it_takes_is_measured_over_five_students_or_not_told(reader, clock):
    reader.choose(wording=Wording.TIME)
    reader.classmates(4, seconds=42)
    reader.classmates(1, seconds=42, counts=False)
    reader.classmates(1, seconds=3600)
    assert "minute" not in reader.gets()
    reader.classmates(1, seconds=42)
    clock.advance(days=1)
    assert "it takes about 7 minutes" in reader.gets()


@sqlite_only
def test_classmates_are_counted_only_from_five_and_where_the_instructor_allows(reader, clock):
    reader.choose()
    reader.allow_class_figures()
    reader.classmates(3, days_ago=8)
    reader.classmates(4)
    practised(reader.site, [reader.member], {reader.questions[0]: 0})
    assert "classmates" not in reader.gets()
    reader.classmates(1)
    clock.advance(days=1)
    assert "5 of your classmates practised in the last seven days" in reader.gets()
    teacher = viewer_of(reader.site, enrol(reader.site, reader.course, Role.INSTRUCTOR))
    save_practice_settings(reader.site, teacher, PracticeSettings())
    clock.advance(days=1)
    assert "classmates" not in reader.gets()


def test_the_pass_figure_comes_from_those_who_practised_in_a_finished_run(reader, clock):
    site, ended = reader.site, clock.now - timedelta(days=100)
    past = make_course(site, deployment_id=reader.course.deployment_id, series="BIO", ends_at=ended)
    right = dict.fromkeys(fill_topic(site, past, 10), 0)
    enrol(site, past, outcome="fail")  # who never practised
    practised(site, [enrol(site, past, outcome="pass") for _ in range(4)], right, days_ago=120)
    reader.choose()
    reader.allow_class_figures()
    assert "passed" not in reader.gets()
    practised(site, [enrol(site, past, outcome="fail")], right, days_ago=120)
    clock.advance(days=1)
    assert "Of 5 earlier students who practised here and finished, 4 passed." in reader.gets()


@sqlite_only
def test_the_page_says_when_the_site_cannot_send(app, site):
    course = make_course(site)
    client, path = client_of(app, enrol(site, course)), f"/courses/{course.id}/practice/reminders"
    assert "This site cannot send you anything" in text_of(client.get(path))
    at_night = {"reminders": "on", "every_days": 1, "hour": 3}
    assert client.post(path, data=at_night).status_code == 400


@sqlite_only
def test_the_link_in_a_message_stops_them_on_a_press_and_not_on_opening(app, reader, clock):
    reader.choose()
    link, stranger = reader.gets().split()[-1], app.test_client()
    assert stranger.get(link).status_code == 200
    assert stranger.post(link[:-5]).status_code == 404
    clock.advance(days=1)
    assert reader.gets()
    assert "Reminders are off" in stranger.post(link).text
    clock.advance(days=1)
    assert not reader.gets()
