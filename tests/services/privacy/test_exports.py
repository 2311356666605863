from datetime import timedelta

import polars as pl
from click.testing import CliRunner

from courselight.adapters.bundle.archive import unpack_bundle
from courselight.adapters.bundle.columns import TABLES
from courselight.adapters.bundle.tables import read_table
from courselight.cli import main, options
from courselight.roles import Role
from courselight.services.history.bundle_import import import_archive
from courselight.services.privacy import holdings
from courselight.services.privacy.exports import export_course
from courselight.services.privacy.opting import opt_out
from courselight.services.quizzes.papers import hand_in
from courselight.services.uploads.reading import tidy_uploads
from courselight.services.warnings.actions import add_note
from courselight.store.records import load_records
from courselight.store.tables.activity import Submission
from courselight.store.tables.courses import Course, Membership, Person
from courselight.store.tables.looks import Act, Look
from courselight.store.tables.questions import Question
from courselight.store.tables.quizzes import Attempt, Quiz
from courselight.store.tables.uploads import UploadChunk
from tests.support.clients import admin_client, client_of, page_of, text_of
from tests.support.factories import enrol, make_course, make_deployment, rows, viewer_of
from tests.support.jobs import run_due_jobs
from tests.support.practising import answer_rightly, fill_unshuffled
from tests.support.privacy import files_of, pattern_of, tables_of
from tests.support.quizzes import RIGHT, WRONG, Classroom
from tests.support.site import sqlite_only
from tests.support.warnings import START, analysed_course, change, member, write_class


def own_tables(app, membership):
    reply = client_of(app, membership).get(f"/courses/{membership.course_id}/my-data/download")
    return tables_of(files_of(reply.data))


def test_a_students_pages_and_download_name_no_classmate_and_no_risk(tour):
    student = tour.cast.members["student"]
    home, client = f"/courses/{student.course_id}/my-data", tour.clients["student"]
    links = [link["href"] for link in page_of(client.get(home)).select("details a")]
    pages = [client.get(url) for url in (home, *links)]
    files = files_of(client.get(f"{home}/download").data)

    assert len(links) >= 10
    assert {page.status_code for page in pages} == {200}
    classmates = [one for one in rows(tour.site, Person) if one.lms_id.startswith("student-")]
    others = [
        w for one in classmates if one.id != student.person_id for w in (one.name, one.lms_id)
    ]
    for content in (*files.values(), *(page.data for page in pages)):
        assert not pattern_of(*others, "risk", "Dismissal", "Contact first").search(content)
    tables = tables_of(files)
    assert [row["text"] for row in tables["follow_ups"]] == ["Correction"]
    assert set(tables["predictions"][0]) == {"course_id", "course", "week", "as_of", "model"}
    assert sum(int(row["count"]) for row in tables["activity_days"]) > 0
    assert b"How long:" in files["README.txt"]


def test_an_exam_tells_nothing_until_it_is_released(app, site, clock):
    room = Classroom(site)
    fill_unshuffled(site, room.course, 2)
    student, exam = room.person(), room.exam(attempts=2)
    answer_rightly(site, student.membership, 2)
    room.sit(student, exam, RIGHT, WRONG)

    def seen(table, *columns):
        found = own_tables(app, student.membership)[table]
        return {row[column] for row in found for column in columns}

    assert seen("quiz_attempts", "marks") == {""}
    assert seen("quiz_attempt_questions", "score", "response", "question") == {""}
    assert seen("answers", "score") == {"1.0"}
    room.sit(student, exam, finish=False)
    assert seen("answers", "score", "response") == {""}

    hand_in(site, student, rows(site, Attempt, closed_at=None)[0].id)
    change(site, Quiz, {"key": exam}, released_by_hand=True)
    clock.advance(days=2)
    assert seen("quiz_attempts", "marks") == {"0.0", "1.0"}
    change(site, Question, {"exam_only": False}, exam_only=True)
    assert seen("answers", "score", "response", "question") == {""}


def test_a_mark_is_in_a_students_download_once_released_and_in_an_admins_always(
    app, site, clock, tmp_path, monkeypatch
):
    monkeypatch.setattr(holdings, "_ROWS_AT_ONCE", 1)  # so that every key is paged by
    clock.now = START + timedelta(days=38)
    course = analysed_course(site, write_class(tmp_path / "class", name="=Fictional({})"))
    student, teacher = member(site, course, "3"), enrol(site, course, Role.INSTRUCTOR, name="Tess")
    change(site, Submission, {}, score=37.5, released_at=clock.now + timedelta(days=1))
    add_note(site, viewer_of(site, teacher), student.person_id, 0, "+Private")
    client_of(app, teacher).get(f"/courses/{course.id}/students/{student.person_id}")
    reply = admin_client(app).get(f"/admin/people/{student.person_id}/export")

    whole, own = tables_of(files_of(reply.data)), own_tables(app, student)
    assert (whole["submissions"][0]["score"], own["submissions"][0]["score"]) == ("37.5", "")
    assert (whole["follow_ups"][0]["text"], "follow_ups" in own) == ("'+Private", False)
    assert len(own["activity_days"]) == len(own["event_weeks"]) == 38
    assert own["people"][0]["name"] == "'=Fictional(3)"
    assert [row["role"] for row in own["looks"]] == ["Admin", "Instructor"]
    teachers = admin_client(app).get(f"/admin/people/{teacher.person_id}/export")
    assert tables_of(files_of(teachers.data))["looks"][-1]["who"] == "Tess"
    assert "Tess" in text_of(client_of(app, student).get(f"/courses/{course.id}/my-data"))
    clock.advance(days=2)
    assert own_tables(app, student)["submissions"][0]["score"] == "37.5"
    change(site, Submission, {}, inferred=True, released_at=None)
    assert "submissions" not in own_tables(app, student)


def test_a_course_export_is_a_bundle_that_can_be_imported_again(site, clock, tmp_path):
    clock.now = START + timedelta(days=38)
    course = analysed_course(site, write_class(tmp_path / "class"))
    fill_unshuffled(site, course, 2)
    answer_rightly(site, member(site, course, "4"), 2)
    change(site, Membership, {"course_id": course.id}, outcome="pass")
    opt_out(site, viewer_of(site, member(site, course, "3")))
    archive = tmp_path / "course.zip"
    archive.write_bytes(b"".join(export_course(site, course.id, None)))

    (folder := tmp_path / "unpacked").mkdir()
    unpack_bundle(archive, archive.name, folder)
    tables = {name: read_table(folder, name) for name in TABLES}
    assert set(tables["enrolments"]["learner"]) == {str(n) for n in range(12)} - {"3"}
    assert tables["answers"].select("learner", "correct").rows() == [("4", True)] * 2

    clock.advance(weeks=20)
    elsewhere = make_deployment(site)
    import_archive(site, elsewhere.platform_id, archive, archive.name, lambda *_: None)
    [imported] = rows(site, Course, deployment_id=elsewhere.id)
    with site.database.read() as session:
        before, after = (load_records(session, [one.id]) for one in (course, imported))
    for name in ("enrolments", "activity", "assessments", "submissions"):
        first, second = (
            getattr(one, name).drop("course", "learner", strict=False) for one in (before, after)
        )
        assert first.height
        assert first.sort(pl.all()).equals(second.sort(pl.all())), name


def test_the_console_finds_exports_and_erases_only_on_confirmation(app, site):
    course = make_course(site, title="Núcleos")
    client = admin_client(app)
    enrol(site, course, name="Ada Núñez")
    enrol(site, course, name="Bo Reed")
    found = page_of(client.post("/admin/people/", data={"search": "nunez ada"})).select("tbody a")
    [url] = [link["href"] for link in found]
    assert "Núcleos" in text_of(client.get(url))

    assert client.post(f"{url}/erase").status_code == 400
    done = client.post(f"{url}/erase", data={"confirmed": "on"}, follow_redirects=True)
    assert "number, 1," in text_of(done)
    assert [person.name for person in rows(site, Person)] == ["Bo Reed"]
    assert client.get(url).status_code == client.get(f"{url}/export").status_code == 404

    url = f"/admin/people/courses/{course.id}"
    client.post(f"{url}/erase", data={"confirmed": "on"})
    assert client.get(url).status_code == 404
    assert not page_of(client.post("/admin/people/", data={"search": "nucleos"})).select("tbody a")
    run_due_jobs(site, only=["delete_closed_course"])
    assert rows(site, Course) == rows(site, Person) == []
    acts = {look.act for look in rows(site, Look) if look.admin}
    assert {Act.PEOPLE_SEARCH, Act.PERSON_ERASED, Act.COURSE_ERASED} <= acts


def test_a_job_prepares_a_courses_export_which_goes_after_a_day_or_an_opt_out(app, site, clock):
    course = make_course(site)
    student, url = enrol(site, course, name="Ada Quill"), f"/admin/people/courses/{course.id}"

    def prepare():
        admin_client(app).post(f"{url}/export")
        waiting = admin_client(app).post(f"{url}/export", follow_redirects=True)
        assert "being prepared" in text_of(waiting)
        run_due_jobs(site, only=["prepare_export"])

    prepare()
    tidy_uploads(site)
    assert page_of(admin_client(app).get(url)).find("button", string="Download")
    reply = admin_client(app).post(f"{url}/download")
    files = files_of(reply.data)
    assert reply.content_length == len(reply.data)
    assert "bundle/events.parquet" in files
    assert tables_of(files)["people"][0]["name"] == "Ada Quill"
    assert [look.act for look in rows(site, Look)] == [Act.COURSE_EXPORTED]

    clock.advance(hours=25)
    tidy_uploads(site)
    assert rows(site, UploadChunk) == []
    assert admin_client(app).post(f"{url}/download").status_code == 404
    prepare()
    assert rows(site, UploadChunk)
    opt_out(site, viewer_of(site, student))
    assert rows(site, UploadChunk) == []


@sqlite_only
def test_the_command_does_the_same(site, tmp_path, monkeypatch):
    monkeypatch.setattr(options, "site_in", lambda data_dir: site)
    number = enrol(site, make_course(site), name="Ada Quill", lms_id="5").person_id

    def run(line, typed=None):
        return CliRunner().invoke(main, f"people {line}", input=typed)

    assert run("find quill").stdout == f"person {number}: Ada Quill (id 5 in Example LMS)\n"
    out = tmp_path / "ada.zip"
    assert "no such person" in run(f"export person 99 --out {out}").stderr
    assert run(f"export person {number} --out {out}").exit_code == 0
    assert "File exists" in run(f"export person {number} --out {out}").stderr
    assert tables_of(files_of(out.read_bytes()))["people"][0]["name"] == "Ada Quill"
    assert run(f"erase person {number}", "n\n").exit_code == 1
    assert rows(site, Person)
    assert run(f"erase person {number}", "y\n").exit_code == 0
    assert rows(site, Person) == []
    assert (run("lift 1").exit_code, run("lift 1").exit_code) == (0, 1)
