"""What people write stays text wherever it goes. All of it here is `awkward`."""

import csv
import json
import re
from dataclasses import replace
from datetime import timedelta
from io import BytesIO, StringIO
from xml.etree import ElementTree

import openpyxl
import polars as pl
import pytest
from click.testing import CliRunner

from courselight.cli import main
from courselight.text import cleaned
from courselight.web.app import create_app
from tests.support import moodle as fake_moodle
from tests.support.clients import client_of, page_of
from tests.support.jobs import queue_job, run_due_jobs
from tests.support.tour import connections, simulated
from tests.support.tour.awkward import (
    CORE,
    TAG,
    awkward,
    faults_in_page,
    garbled,
    labels_in,
    texts_of,
)
from tests.support.tour.submitting import answer_to, fields_of, send
from tests.support.tour.walking import walk
from tests.support.warnings import member

# What must arrive whole, so that no page passes by showing nothing.
SHOWN = {
    "ask.search": {"Prompt", "Option", "Explanation", "Material"},
    "course_map.concept": {"Concept", "Section", "Item", "Canvas assignment"},
    "courses.index": {"Course", "Canvas course", "Moodle course", "Platform"},
    "data.index": {"Activity file"},
    "history.index": {"Bundle file", "Course"},
    "insights.staff.overview": {"Exam date", "Topic"},
    "insights.staff.questions": {"Flag", "Prompt"},
    "jobs.index": {"LMS error"},
    "next_courses.mine": {"Listing", "Category", "Description"},
    "practice.step": {"Prompt", "Answer", "Note explanation", "Ribosome", "Prophase", "Disc", "CO"},
    "progress.mine": {"Assessment", "Correction", "Item"},
    "question_files.download": {"Topic", "Question name", "Prompt", "Option", "Explanation"},
    "question_files.index": {"Question file"},
    "questions.edit": {"Question name", "Prompt", "Note explanation", "Material", "Two shapes"},
    "quizzes.attempt": {"Quiz", "Exam answer", "Explanation"},
    "quizzes.show": {"Quiz", "Instructions"},
    "quizzes.student_result": {"Student", "Exam answer", "Exam explanation"},
    "recommendations.show": {"Catalogue file", "Listing"},
    "settings.people": {"Instructor", "Assistant", "Student", "Canvas user"},
    "styles.student.mine": {"Item", "Section"},
    "warnings.student": {"Student", "Note", "Correction", "Dismissal", "Assessment"},
    "warnings.write": {"Student", "Instructor", "Course"},
}


@pytest.fixture
def tour(awkward_tour):
    return awkward_tour


def formulas_in(text):
    """As read by a spreadsheet in any country."""
    tables = (csv.reader(StringIO(text, newline=""), delimiter=mark) for mark in ",;\t")
    cells = (cell for rows in tables for row in rows for cell in row)
    return {cell for cell in cells if re.match(r'[\s"]*[=+\-@]', cell)}


def texts_and_faults(stop):
    if stop.media_type == "text/html":
        return texts_of(stop.body.decode()), faults_in_page(stop.body.decode())
    if stop.media_type == "text/csv":
        return [], formulas_in(stop.body.decode("utf-8-sig"))
    if stop.media_type == "application/xml":
        root = ElementTree.fromstring(stop.body)
        texts = [text for html in root.itertext() for text in (html, *texts_of(html))]
        return texts, root.findall(".//x-x")
    if "spreadsheetml" in stop.media_type:
        sheets = openpyxl.load_workbook(BytesIO(stop.body))
        return [], [cell for one in sheets for row in one for cell in row if cell.data_type == "f"]
    return [], []


def test_every_page_and_download_shows_it_as_it_was_written(tour):
    once = walk(tour.app, tour.clients["public"], "public", tour.cast.single_use_urls())
    missing, faults = {endpoint: set(labels) for endpoint, labels in SHOWN.items()}, {}
    for stop in [*tour.stops, *once]:
        assert stop.status < 400, stop
        assert not [name for name, value in stop.headers if name == "Bcc" or TAG in value], stop
        texts, faults[stop] = texts_and_faults(stop)
        missing.get(stop.endpoint, set()).difference_update(labels_in(texts))
    assert {stop: found for stop, found in faults.items() if found} == {}
    assert {endpoint: labels for endpoint, labels in missing.items() if labels} == {}


@pytest.mark.parametrize("endpoint", ["warnings.export", "quizzes.export"])
def test_a_class_list_has_a_row_for_each_student_whatever_their_names(tour, endpoint):
    stop = next(stop for stop in tour.stops if stop.endpoint == endpoint)
    _, *rows = csv.reader(StringIO(stop.body.decode("utf-8-sig"), newline=""))
    assert len(rows) >= 12
    assert all("«Student" in row[0] and TAG in row[0] for row in rows)


def test_the_checks_notice_when_escaping_is_removed(tour, monkeypatch):
    careless = create_app(tour.site)
    careless.jinja_env.autoescape = False
    monkeypatch.setattr("courselight.services.warnings.export.as_text", str)
    teacher, home = client_of(careless, tour.cast.members["instructor"]), tour.cast.home
    assert faults_in_page(teacher.get(f"{home}/students/all").text)
    assert formulas_in(teacher.get(f"{home}/students/export.csv").text)
    assert garbled([awkward("Escaped twice").replace("<", "&lt;")])


def test_the_replies_to_scripts_hold_it_as_text(tour):
    student, teacher = tour.clients["student"], tour.clients["instructor"]
    by_script = {"headers": {"Accept": "application/json"}}
    replies = []
    for stop in tour.stops:
        if (stop.role, stop.endpoint) == ("instructor", "questions.edit"):
            form = page_of(teacher.get(stop.url)).select_one("form:has([name=prompt])")
            address = re.search(rb"/courses/[^\"]*/preview/\w+", stop.body)[0].decode()
            replies.append(teacher.post(address, data=fields_of(form), **by_script))
        elif stop.role == "student" and stop.endpoint in ("practice.resume", "quizzes.attempt"):
            for form in page_of(student.get(stop.url)).select("form.step[method=post]:not(#sheet)"):
                fields = answer_to(form, awkward("Answer"))
                replies.append(student.post(form["action"], data=fields, **by_script))
    assert len(replies) > 10
    for reply in replies:
        html = json.loads(reply.text)["html"]
        assert "Prompt" in labels_in(texts_of(html))
        assert not faults_in_page(html)


def test_the_pages_of_a_launch_hold_it_as_text(tour):
    lms, client = tour.cast.lms, tour.app.test_client()
    claims = connections.launch_claims(lms, "instructor", awkward)
    chooser = lms.launch(client, claims | lms.deep_linking(data=awkward("Data")))
    form = page_of(chooser).form
    fields = fields_of(form)
    fields["targets"] = form.select("[name=targets]")[-1]["value"]
    returning = client.post(form["action"], data=fields)
    stranger = lms.login_fields({}) | {"iss": cleaned(awkward("Issuer"))}
    refusal = client.post("/lti/login", data=stranger)
    assert (chooser.status_code, returning.status_code) == (200, 200)
    assert {"Topic", "Quiz"} <= labels_in(texts_of(chooser.text))
    assert 400 <= refusal.status_code < 500
    assert not [
        fault for page in (chooser, returning, refusal) for fault in faults_in_page(page.text)
    ]


def test_a_message_reaches_each_lms_as_plain_text(tour):
    canvas, moodle = tour.cast.canvas, tour.cast.moodle
    for teacher, lms_id in [(canvas.teacher, "11"), (moodle.teacher, str(fake_moodle.STUDENTS[0]))]:
        course = canvas.ours if teacher is canvas.teacher else moodle.ours
        page = f"/courses/{course.id}/students/{member(tour.site, course, lms_id).person_id}"
        letter = {"subject": awkward("Subject"), "text": awkward("Message")}
        send(client_of(tour.app, teacher), f"{page}/message", **letter)
    run_due_jobs(tour.site, only=["deliver_messages"])
    [conversation], [(_, message)] = canvas.conversations, moodle.inbox
    assert labels_in([conversation["subject"], conversation["body"]]) == {"Subject", "Message"}
    assert not re.search("[\r\n]", conversation["subject"])
    assert labels_in([message]) == {"Subject", "Message", "Moodle user", "Moodle course"}


def test_a_mail_gains_no_header_and_no_recipient(tour):
    site = tour.site
    tomorrow = (site.now() + timedelta(days=2)).astimezone(tour.cast.course.zone)
    evening = tomorrow.replace(hour=18, minute=5)
    site = replace(site, now=lambda: evening)
    queue_job(site, "queue_reminders")
    run_due_jobs(site, only=["queue_reminders", "send_reminders", "deliver_messages"])
    (mail,) = tour.mailbox.mails
    assert labels_in([mail["Subject"]]) == {"Course"}
    assert (mail["Bcc"], mail.get_content_type()) == (None, "text/plain")
    assert tour.mailbox.recipients == ["student@example.edu"]


def test_a_search_takes_each_character_for_itself(tour):
    searched = set()
    for stop in tour.stops:
        ranks_by_meaning = stop.endpoint in ("ask.search", "practice.home")
        if b'role="search"' not in stop.body or ranks_by_meaning or stop.endpoint in searched:
            continue
        client = tour.clients[stop.role]
        form = page_of(client.get(stop.url)).select_one("form[role=search]")

        def rows_for(words, client=client, form=form):
            fields = fields_of(form)
            fields[form.select_one("[type=search]")["name"]] = words
            sent = {"data" if form.get("method") == "post" else "query_string": fields}
            method = form.get("method", "get")
            reply = client.open(form["action"], method=method, follow_redirects=True, **sent)
            assert (reply.status_code, faults_in_page(reply.text)) == (200, set()), form["action"]
            return reply.text.count("«")

        nothing = rows_for("no-such-words")
        assert rows_for("{0}%(a)") == rows_for("{_}") == rows_for("'or''='") == nothing, stop
        if rows_for(CORE) > nothing:
            searched.add(stop.endpoint)
    assert searched >= {
        *("warnings.everyone", "questions.index", "pathways.index"),
        *("courses.index", "recommendations.show"),
    }


def test_a_command_writes_no_formula(clock, tmp_path):
    bundle = simulated.write_term(tmp_path / "bundle", clock.now, awkward, students=12, weeks_in=6)
    for table in ("enrolments", "events", "submissions"):
        rows = pl.read_parquet(file := bundle / f"{table}.parquet")
        ids = {one: f"{cleaned(awkward(one))[:25]};=1" for one in rows["learner"].unique()}
        rows.with_columns(pl.col("learner").replace(ids)).write_parquet(file)
    command = ["analyse", "warnings", str(bundle), "--day", "35", "--out", str(tmp_path / "out")]
    result = CliRunner().invoke(main, command, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    written = (tmp_path / "out").read_bytes().decode()
    assert written.count("«") >= 10
    assert not formulas_in(written)
