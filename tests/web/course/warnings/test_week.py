"""The list's size and changes, setting students aside, the digest and the export."""

import csv
from datetime import timedelta
from io import StringIO

import pytest

from courselight.roles import Role
from courselight.services.spreadsheets import as_text
from courselight.store.tables.courses import Membership, Person
from courselight.store.tables.follow_ups import FollowUp
from courselight.store.tables.warnings import Prediction
from tests.support.clients import client_of, page_of, text_of
from tests.support.factories import enrol, rows
from tests.support.jobs import queue_job, run_due_jobs
from tests.support.mail import mail_server, with_mail
from tests.support.site import sqlite_only
from tests.support.warnings import (
    START,
    change,
    form_of,
    member,
    press,
    rank,
    submit,
)


@pytest.fixture
def site(site):
    return with_mail(site)


def numbers(response, within=".student-row"):
    return [link.text.split()[-1] for link in page_of(response).select(f"{within} .student-link")]


def test_the_list_has_ones_own_size_and_says_who_is_new_and_who_recovered(
    app, site, course, staff, the_list
):
    rank(site, course, 5, "1", "2", "3", "4")
    rank(site, course, 6, "4", "1", "5", "3")
    response = press(staff, f"{the_list}/preferences", "Save", size="3")
    assert numbers(response) == ["4", "1", "5"]
    assert numbers(response, ".student-row:has(.badge.info)") == ["4", "5"]
    assert numbers(response, ".recovered") == ["2"]
    assert "On your list 3 of 12 New this week 2 Recovered 1" in text_of(response)
    assert "1 more student is flagged" in text_of(response)
    colleague = client_of(app, enrol(site, course, Role.INSTRUCTOR))
    assert numbers(colleague.get(the_list)) == ["4", "1", "5", "3"]


@sqlite_only
def test_being_overtaken_by_others_is_no_recovery(site, course, staff, the_list):
    rank(site, course, 5, "1")
    rank(site, course, 6, "2")
    change(site, Prediction, {"person_id": member(site, course, "1").person_id}, risk=0.9)
    assert "Recovered 0" in text_of(staff.get(the_list))


@sqlite_only
def test_a_size_that_makes_no_sense_is_refused(staff, the_list):
    for size in ("0", "501", "2.5", "many", ""):
        response = press(staff, f"{the_list}/preferences", "Save", size=size)
        assert (response.status_code, "from 1 to 500" in response.text) == (400, True)


def test_a_snooze_makes_room_and_ends_by_itself(app, site, clock, course, teacher, staff, the_list):
    rank(site, course, 6, "1", "2")
    press(staff, f"{the_list}/preferences", "Save", size="1")
    response = press(staff, the_list, "Snooze")
    assert (numbers(response), numbers(response, ".set-aside")) == (["2"], ["1"])
    assert "Snoozed until Mar 19, 2026" in text_of(response)
    clock.advance(days=7)
    assert numbers(client_of(app, teacher).get(the_list)) == ["1"]


def test_a_dismissal_needs_a_reason_and_lasts_until_it_is_undone(staff, quiet, the_list):
    page = f"{the_list}/{quiet.person_id}/set-aside?page=1"
    assert "Choose a reason" in text_of(press(staff, page, "Dismiss", text="Kept"))
    assert "Say what the reason is" in text_of(press(staff, page, "Dismiss", reason="other"))
    for _ in range(2):
        response = press(staff, page, "Dismiss", reason="supported")
        assert numbers(response) == []
        assert "Dismissed: Already getting support" in text_of(response)
        assert numbers(press(staff, the_list, "Put back")) == ["0"]


def test_a_note_is_saved_once_as_text_and_a_long_one_is_not_lost(site, staff, quiet, the_list):
    form = form_of(staff, f"{the_list}/{quiet.person_id}", "Save note")
    for _ in range(2):
        response = submit(staff, form, text="<b>Rang</b> them\0")
    (entry,) = page_of(response).select(".timeline li")
    assert "Fictional Teacher" in entry.text
    assert entry.select_one(".typed").text == "<b>Rang</b> them"
    refused = submit(staff, form, text="x" * 2001)
    assert page_of(refused).textarea.text.strip() == "x" * 2001
    assert len(rows(site, FollowUp)) == 1


@sqlite_only
def test_an_assistant_can_do_nothing_about_a_student_out_of_sight(
    app, site, course, staff, quiet, the_list
):
    press(staff, f"{the_list}/{quiet.person_id}/message", "Mark as contacted")
    limited = enrol(site, course, Role.ASSISTANT, groups=["a"], limited_to_groups=True)
    assistant, fields = client_of(app, limited), {"text": "x", "subject": "x", "reason": "agreed"}
    for path in ("notes", "message", "contacts", "snooze", "set-aside", "restore", "corrections/1"):
        reply = assistant.post(f"{the_list}/{quiet.person_id}/{path}", data=fields)
        assert reply.status_code == 404
    for path in ("contacted", "export.csv"):
        assert "Fictional" not in assistant.get(f"{the_list}/{path}").text


def test_the_two_weeks_after_a_contact_count_only_days_that_are_known(
    app, site, clock, course, teacher, the_list
):
    clock.now = START + timedelta(days=10, hours=9)
    for who in ("0", "1"):
        page = f"{the_list}/{member(site, course, who).person_id}/message"
        press(client_of(app, teacher), page, "Mark as contacted")
    clock.now = START + timedelta(days=33)
    press(client_of(app, teacher), page, "Mark as contacted")
    clock.now = START + timedelta(days=60)
    response = client_of(app, teacher).get(f"{the_list}/contacted")
    assert [" ".join(each.text.split()) for each in page_of(response).select(".aftermath")] == [
        "In the 4 days since Active on 4 days (14 in the two weeks before) Handed nothing in",
        "In the two weeks after Active on 14 days (10 in the two weeks before) "
        "Handed in 1 piece of work",
        "In the two weeks after Active on 0 days (7 in the two weeks before) Handed nothing in",
    ]


def test_the_digest_is_opt_in_weekly_nameless_and_only_for_a_change(
    site, clock, course, teacher, staff, the_list
):
    def mails():
        queue_job(site, "queue_digests")
        run_due_jobs(site)
        return mailbox.mails

    change(site, Person, {"id": teacher.person_id}, email="teacher@example.edu")
    rank(site, course, 5, "1", "2")
    with mail_server(site) as mailbox:
        assert not mails()
        press(staff, f"{the_list}/preferences", "Save", digest="on")
        rank(site, course, 6, "2", "1")
        assert not mails()
        rank(site, course, 6, "3", "1")
        clock.advance(days=3)
        assert not mails()  # the data is stale
        clock.advance(days=-3)
        change(site, Membership, {"person_id": teacher.person_id}, role=Role.DESIGNER)
        assert not mails()
        change(site, Membership, {"person_id": teacher.person_id}, role=Role.INSTRUCTOR)
        mails()
        rank(site, course, 6, "4")
        (mail,) = mails()
    assert "2 students are on it. 1 is new. 1 has recovered." in mail.get_content()
    assert "Fictional" not in mail["Subject"] + mail.get_content()


@sqlite_only
def test_the_export_has_everyone_most_urgent_first_and_no_formula(site, staff, quiet, the_list):
    change(site, Person, {"id": quiet.person_id}, name='=HYPERLINK("x"), Núñez', lms_id="007")
    reply = staff.get(f"{the_list}/export.csv")
    table = list(csv.DictReader(StringIO(reply.data.decode("utf-8-sig"))))
    assert (len(table), reply.headers["Cache-Control"]) == (12, "no-store")
    assert (table[0]["Name"], table[0]["LMS id"]) == ('\'=HYPERLINK("x"), Núñez', "'007")
    assert [row["On your list"] for row in table[:2]] == ["Yes", ""]
    assert "No activity for 31 days" in table[0]["Reasons"]


@pytest.mark.parametrize(
    ("cell", "written"),
    [
        *((cell, cell) for cell in ("Ann-Marie O'Neil", "12345", "a@b.edu", "one; two")),
        *((cell, f"'{cell}") for cell in ("+1", "-1", "@A", " =1", "1E5", "3-4", "1" * 17)),
        ("a;=1", "a;'=1"),
        ("a\n=1", "a\n'=1"),
    ],
)
def test_only_what_a_spreadsheet_would_run_or_rewrite_is_marked_as_text(cell, written):
    assert as_text(cell) == written
