import os
import signal
import ssl
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import pytest
import trustme
from aiosmtpd.smtp import AuthResult
from pydantic import SecretStr
from sqlalchemy import select, update
from werkzeug import Response

from courselight.adapters.moodle.web_services.needs import Function
from courselight.errors import InputError
from courselight.services.outbox import delivery
from courselight.services.outbox.letters import Letter
from courselight.services.outbox.posting import can_reach, post
from courselight.settings import load_settings
from courselight.store.tables.courses import Membership, Person
from courselight.store.tables.outbox import OutgoingMessage
from tests.support import moodle
from tests.support.factories import enrol, make_course
from tests.support.jobs import queue_job, run_due_jobs, stored_jobs
from tests.support.mail import mail_server, with_mail
from tests.support.site import sqlite_only

HELLO = Letter("Hello", "A private line")


@pytest.fixture
def site(site):
    return with_mail(site)


@pytest.fixture
def mailbox(site):
    with mail_server(site) as mailbox:
        yield mailbox


@pytest.fixture
def course(site):
    return make_course(site)


def reader(site, course, email="ada@example.edu"):
    student = enrol(site, course)
    with site.database.write() as session:
        session.execute(update(Person).filter_by(id=student.person_id).values(email=email))
    return student


def write_to(site, student, letter=HELLO, key="hello", **options):
    ids = {"course_id": student.course_id, "recipient_id": student.person_id}
    with site.database.write() as session:
        return post(site, session, letter, key=key, **ids, **options)


def messages(site):
    with site.database.read() as session:
        return list(session.scalars(select(OutgoingMessage).order_by(OutgoingMessage.id)))


def deliveries(site):
    return [message.delivery for message in messages(site)]


def try_again_later(site, clock, **span):
    clock.advance(**span or {"hours": 1})
    queue_job(site, "tidy_outbox")
    run_due_jobs(site, tolerate_failures=True)


def test_one_occasion_gives_one_mail_however_often_it_is_posted(site, course, mailbox):
    student = reader(site, course)
    with ThreadPoolExecutor(4) as pool:
        ids = list(pool.map(lambda _: write_to(site, student), range(4)))
        list(pool.map(lambda _: delivery.deliver_messages(site, course.id), range(4)))
    assert ids.count(None) == 3
    assert write_to(site, student) is None
    run_due_jobs(site)
    assert mailbox.recipients == ["ada@example.edu"]


def test_text_is_encrypted_while_it_waits_and_gone_once_sent(site, course, mailbox):
    write_to(site, reader(site, course))
    assert "private" not in messages(site)[0].sealed_text
    run_due_jobs(site)
    assert [(each.delivery, each.sealed_text) for each in messages(site)] == [("sent", None)]


@sqlite_only
@pytest.mark.parametrize(
    "subject", ["Hi\r\nBcc: eve@example.edu", "=?utf-8?q?x?=", "Núñez 生物 " * 20 + "end"]
)
def test_subject_and_body_stay_text(site, course, mailbox, subject):
    write_to(site, reader(site, course), Letter(subject, "<b>é</b>\r\n.\r\nmore"))
    run_due_jobs(site)
    (mail,) = mailbox.mails
    assert mail["Subject"] == " ".join(subject.split())
    assert (mail["Bcc"], mailbox.recipients) == (None, ["ada@example.edu"])
    assert (mail.get_content_type(), mail.get_content()) == ("text/plain", "<b>é</b>\n.\nmore")


@sqlite_only
@pytest.mark.parametrize("bad", ["gone@example.edu", "a@b.edu, c@d.edu", "a@b.edu\nBcc: c", "a@"])
def test_a_bad_address_holds_up_nobody_else(site, course, mailbox, bad):
    mailbox.refusals["gone@example.edu"] = "550 No such user"
    write_to(site, reader(site, course, bad))
    write_to(site, reader(site, course))
    run_due_jobs(site, tolerate_failures=True)
    assert deliveries(site) == ["not_sent", "sent"]
    assert mailbox.recipients == ["ada@example.edu"]
    assert stored_jobs(site, state="failed")


def test_a_mail_that_was_not_confirmed_is_never_sent_again(site, clock, course, mailbox):
    mailbox.hangs_up = True
    write_to(site, reader(site, course))
    write_to(site, reader(site, course, "ben@example.edu"))
    run_due_jobs(site, tolerate_failures=True)
    assert deliveries(site) == ["uncertain", "waiting"]
    mailbox.hangs_up = False
    try_again_later(site, clock)
    assert mailbox.recipients == ["ada@example.edu", "ben@example.edu"]


@sqlite_only
def test_a_worker_killed_in_mid_send_causes_no_second_mail(site, course, mailbox):
    write_to(site, reader(site, course))
    deliver = (
        "from courselight.services.outbox.delivery import deliver_messages;"
        "from courselight.services.site import open_site;"
        "from courselight.settings import Settings;"
        f"deliver_messages(open_site(Settings()), {course.id})"
    )
    environment = os.environ | site.settings.as_environment()
    with subprocess.Popen([sys.executable, "-c", deliver], env=environment) as worker:
        mailbox.before_confirming = worker.kill
    assert (worker.returncode, deliveries(site)) == (-signal.SIGKILL, ["sending"])
    run_due_jobs(site)
    assert (len(mailbox.mails), deliveries(site)) == (1, ["uncertain"])


def test_mail_waits_for_a_server_that_is_down_but_only_for_a_day(site, clock, course):
    student = reader(site, course)
    write_to(site, student, key="old")
    try_again_later(site, clock, hours=23)
    write_to(site, student, Letter("Newer", ""), key="new")
    with mail_server(site) as mailbox:
        try_again_later(site, clock, hours=2)
    assert [mail["Subject"] for mail in mailbox.mails] == ["Newer"]
    assert deliveries(site) == ["not_sent", "sent"]
    assert messages(site)[0].sealed_text is None


def test_a_long_queue_is_sent_whole_except_to_those_who_left(site, course, mailbox):
    stays, leaves = reader(site, course), reader(site, course, "ben@example.edu")
    for number in range(23):
        write_to(site, stays, key=str(number))
    write_to(site, leaves)
    with site.database.write() as session:
        leaving = update(Membership).filter_by(person_id=leaves.person_id)
        session.execute(leaving.values(left_at=site.now()))
    run_due_jobs(site)
    assert mailbox.recipients == ["ada@example.edu"] * 23


def test_a_persons_words_never_go_by_mail_and_are_kept_a_week(site, clock, course, mailbox):
    student, teacher = reader(site, course), enrol(site, course)
    with site.database.read() as session:
        person = session.get(Person, student.person_id)
        assert can_reach(site, session, course, person)
        assert not can_reach(site, session, course, person, teacher.person_id)
    write_to(site, student, sender_id=teacher.person_id)
    try_again_later(site, clock)
    try_again_later(site, clock, days=6)
    assert (mailbox.mails, deliveries(site)) == ([], ["not_sent"])
    assert messages(site)[0].sealed_text
    try_again_later(site, clock, days=1)
    assert messages(site)[0].sealed_text is None


@sqlite_only
def test_a_password_goes_only_to_a_server_with_a_trusted_certificate(
    site, clock, course, tmp_path, monkeypatch
):
    site = with_mail(site, smtp_user="light", smtp_password=SecretStr("secret"))
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    passwords = []

    def check(server, session, envelope, mechanism, login):
        passwords.append(login.password)
        return AuthResult(success=True)

    write_to(site, reader(site, course))
    for options in ({"auth_require_tls": False}, {"tls_context": tls}):
        with mail_server(site, authenticator=check, **options):
            try_again_later(site, clock)
    assert (passwords, deliveries(site)) == ([], ["waiting"])
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    with mail_server(site, authenticator=check, tls_context=tls):
        try_again_later(site, clock)
    assert (passwords, deliveries(site)) == ([b"secret"], ["sent"])


@pytest.mark.parametrize(
    ("given", "named"),
    [
        ({"smtp_host": "localhost"}, "MAIL_FROM"),
        ({"smtp_user": "light"}, "SMTP_PASSWORD"),
        ({"smtp_host": "localhost:25"}, "SMTP_HOST"),
    ],
)
def test_unusable_mail_settings_are_refused_at_the_start(given, named):
    with pytest.raises(InputError, match=f"^COURSELIGHT_{named}"):
        load_settings(**given)


@sqlite_only
def test_a_fault_before_the_attempt_leaves_the_message_waiting(site, clock, course, mailbox):
    write_to(site, reader(site, course))
    with patch.object(delivery, "goes_by_mail", side_effect=OSError):
        run_due_jobs(site, tolerate_failures=True)
    try_again_later(site, clock)
    assert (deliveries(site), len(mailbox.mails)) == (["sent"], 1)


@sqlite_only
def test_a_message_that_the_lms_throttles_goes_later(site, clock, serve):
    lms = moodle.served(serve)
    lms.mishaps[Function.SEND] = [Response(status=429)]
    write_to(site, enrol(site, moodle.connected_course(site, lms), lms_id="5"))
    run_due_jobs(site, tolerate_failures=True)
    assert deliveries(site) == ["waiting"]
    try_again_later(site, clock)
    assert (deliveries(site), len(lms.inbox)) == (["sent"], 1)
