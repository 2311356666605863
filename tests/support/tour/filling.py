"""Filling a site, by the ways that its users would: launches, syncs, forms and uploads."""

from datetime import timedelta
from io import BytesIO

import polars as pl
from sqlalchemy import select

from courselight.analytics.styles.vocabulary import DIMENSIONS
from courselight.services.access import current_students
from courselight.services.features import Feature
from courselight.services.sources import connect_source
from courselight.store.tables.courses import Course, Membership, Person
from courselight.store.tables.platforms import Deployment
from courselight.store.tables.recommendations import Listing
from courselight.text import cleaned
from tests.support.clients import admin_client, client_of
from tests.support.factories import make_course, rows
from tests.support.jobs import run_due_jobs, run_periodic_analyses
from tests.support.styles import score_file
from tests.support.tour import connections, crowding, practising, simulated
from tests.support.tour.cast import Cast
from tests.support.tour.submitting import file_name, send
from tests.support.warnings import change, predictions


def fill_site(app, folder, serve, *, say=str, students=16, more=0):
    """`say(label)` gives what a user writes, such as for the label "Topic 1" or "Note".

    `more` adds that many topics, quizzes and courses of each kind to those that the pages need.
    """
    site = app.extensions["site"]
    admin = admin_client(app)
    lms = connections.registered_lms(site, serve, admin, say)
    staff = connections.launch_staff(app, lms, say)
    (course,) = rows(site, Course, id=staff["instructor"].course_id)
    teacher = client_of(app, staff["instructor"])
    bundle = simulated.write_term(folder / "running", site.now(), say, students, weeks_in=9)
    _set_up(site, course, teacher, bundle, say)
    student, *classmates = _most_urgent_first(site, course)
    change(site, Person, {"id": student.person_id}, email="student@example.edu")
    own = client_of(app, student)

    questions = practising.write_questions(site, course, lambda label: cleaned(say(label)))
    practising.practise_for_weeks(site, course, [student, *classmates])
    keys = practising.set_quizzes(site, course, teacher, say)
    practising.classmates_take_quizzes(site, classmates, keys)
    pages = practising.practise_each_type(site, course, own, say)
    attempts = practising.take_quizzes(site, course, own, keys, say)
    marked = attempts[0].rpartition("/")[2]
    home = f"/courses/{course.id}"
    send(
        teacher, f"{home}/quizzes/{keys['running']}/extensions", person=student.person_id, minutes=5
    )
    send(own, f"{home}/practice/reminders", reminders="on", news="on", every_days=1, hour=18)
    send(own, f"{home}/progress", text=say("Correction"))
    _follow_up(teacher, home, student, classmates, say)
    _upload_scores(site, teacher, home, classmates, say)
    _add_past_term(site, admin, lms, folder / "finished", say)
    _add_catalogue(site, course, admin, teacher, own, say)
    canvas = connections.connected_canvas(site, serve, say)
    moodle = connections.connected_moodle(site, serve, say)
    send(admin, f"/admin/past-terms/lms/{canvas.deployment.id}/list")
    crowding.add_more(site, course, teacher, more)
    run_periodic_analyses(site)
    concept = {"title": say("Concept"), "concept_class": "key_point"}
    questions.append(send(teacher, f"{home}/map/concepts", **concept))
    _leave_uploads(site, teacher, home, say)
    connections.refuse_roster(app, lms, say)
    _announce_deletions(site, admin, lms, say)

    members = {"student": student, **staff, "canvas instructor": canvas.teacher}
    unlinked = {
        "student": [
            *pages,
            *attempts,
            f"{home}/practice/ask?q=prompt",
            f"{home}/my-data/kinds/quizzes",
            f"{home}/quizzes/link?key={keys['exercise']}",
        ],
        "instructor": [
            *questions,
            f"{home}/map/flagged",
            f"{home}/quizzes/{keys['marked']}/results/{marked}",
        ],
        "canvas instructor": [f"/courses/{canvas.ours.id}/canvas"],
        "admin": [
            "/admin/jobs/older-than/5",
            f"/admin/people/{student.person_id}",
            "/admin/privacy/log/older-than/5",
            "/admin/privacy/retention/courses?months=12",
        ],
    }
    return Cast(course, members, unlinked, lms, canvas, moodle)


def _set_up(site, course, teacher, bundle, say):
    home, term = (
        f"/courses/{course.id}",
        pl.read_parquet(bundle / "courses.parquet").row(0, named=True),
    )
    dates = {"starts_on": term["start"].date(), "ends_on": term["end"].date()}
    send(teacher, f"{home}/settings/", timezone=term["timezone"], features=list(Feature), **dates)
    send(teacher, f"{home}/practice/settings/", show_class_figures="on", competition="on")
    exam = {"title": say("Exam date"), "day": site.now().date() + timedelta(30)}
    send(teacher, f"{home}/practice/settings/exams", **exam)
    change(site, Course, {"id": course.id}, series=term["series"])
    connect_source(site, course.id, "bundle", {"folder": str(bundle), "course": simulated.COURSE})
    run_due_jobs(site)


def _most_urgent_first(site, course):
    risks = {one.person_id: one.risk for one in predictions(site, course)}
    with site.database.read() as session:
        students = session.scalars(select(Membership).where(current_students(course.id))).all()
    return sorted(students, key=lambda one: -risks.get(one.person_id, 0))


def _follow_up(teacher, home, student, classmates, say):
    contacted, snoozed, dismissed = (f"{home}/students/{one.person_id}" for one in classmates[:3])
    send(teacher, f"{home}/students/{student.person_id}/notes", text=say("Note"))
    send(teacher, f"{contacted}/contacts")
    send(teacher, f"{snoozed}/snooze", weeks=2)
    send(teacher, f"{dismissed}/set-aside", reason="other", text=say("Dismissal"))


def _upload_scores(site, teacher, home, students, say):
    ids = {person.id: person.lms_id for person in rows(site, Person)}
    scores = {
        ids[student.person_id]: [
            (-7, 3, 9)[(number + scale) % 3] for scale in range(len(DIMENSIONS))
        ]
        for number, student in enumerate(students)
    }
    send(teacher, f"{home}/habits/scores", file=_file(score_file(scores), say("Scores"), "csv"))


def _add_past_term(site, admin, lms, folder, say):
    """It is large enough for the course map to find key weeks."""
    simulated.write_term(folder, site.now(), say, students=80, weeks_in=30)
    archive = simulated.zipped({file.name: file.read_bytes() for file in folder.iterdir()})
    file = (archive, file_name(say("Bundle file"), "zip"))
    send(admin, "/admin/past-terms/bundles", platform=lms.platform.id, file=file)
    run_due_jobs(site, only=["import_uploaded_bundle"])


def _add_catalogue(site, course, admin, teacher, own, say):
    learners = [
        one.lms_id for one in rows(site, Person, deployment_id=course.deployment_id) if one.lms_id
    ]
    archive = simulated.catalogue(site.now(), say, course.lms_id or course.context_id, learners)
    file = (archive, file_name(say("Catalogue file"), "zip"))
    send(admin, f"/admin/recommendations/{course.deployment_id}/bundles", file=file)
    run_due_jobs(site, only=["read_uploaded_catalogue", "rank_courses"])
    home, (*_, pinned, saved) = f"/courses/{course.id}", rows(site, Listing)
    send(teacher, f"{home}/pathways/{pinned.id}", relation="next")
    send(own, f"{home}/next-courses/{saved.id}", reaction="save")
    send(own, f"{home}/next-courses/interests", interest=saved.category)


def _leave_uploads(site, teacher, home, say):
    """A question file waits to be confirmed, and an activity file has been refused."""
    sheet = pl.DataFrame(
        {
            "type": "true/false",
            "question": [cleaned(say("Imported prompt")), "No answer"],
            "answer": ["true", None],
        }
    )
    send(
        teacher,
        f"{home}/questions/files",
        file=_file(sheet.write_csv(), say("Question file"), "csv"),
    )
    log = _file(say("No log"), say("Activity file"), "csv")
    send(teacher, f"{home}/data/uploads", file=log, timezone="UTC")
    run_due_jobs(
        site, only=["read_question_upload", "read_activity_upload"], tolerate_failures=True
    )


def _file(text, name, extension):
    return BytesIO(text.encode()), file_name(name, extension)


def _announce_deletions(site, admin, lms, say):
    """Of two courses that are long over, one is due and one is kept."""
    (deployment,) = rows(site, Deployment, platform_id=lms.platform.id)
    long_ago = site.now() - timedelta(days=1000)
    dates = dict.fromkeys(("starts_at", "ends_at", "set_up_at", "created_at"), long_ago)
    make_course(site, deployment, title=cleaned(say("Old course")), **dates)
    kept = make_course(site, deployment, title=cleaned(say("Kept course")), **dates)
    send(admin, "/admin/privacy/retention/courses", months=24)
    send(admin, f"/admin/privacy/retention/courses/{kept.id}")
