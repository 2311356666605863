"""A site with rows in every table. Its data is simulated, and its people are fictional.

Whatever holds a format of its own, such as models, packed events and sealed text, is written by the
service that owns it. Plain rows that only a live LMS or a long wait would cause are added directly.
"""

from dataclasses import asdict
from datetime import timedelta
from io import BytesIO

from sqlalchemy import delete, func, select, update

from courselight.analytics.styles.vocabulary import FEWEST_LABELLED
from courselight.demo.question_banks import pictures_in, read_bank
from courselight.practice.reminding import Choice
from courselight.services import admins
from courselight.services.lti.invitations import invite
from courselight.services.lti.tool_keys import published_keys
from courselight.services.outbox.letters import Letter
from courselight.services.outbox.posting import post
from courselight.services.practice.refitting import refit
from courselight.services.practice.settings import add_exam_date
from courselight.services.privacy.erasure import erase_person
from courselight.services.privacy.looks import record_look
from courselight.services.questions.flags import flag_question
from courselight.services.questions.saving import add_questions
from courselight.services.quizzes.starting import start_quiz
from courselight.services.styles.scores import upload_scores
from courselight.services.uploads.activity import upload_activity
from courselight.services.warnings.actions import add_note
from courselight.store.migrate import declared_schema
from courselight.store.tables.activity import Source
from courselight.store.tables.courses import Course, Membership, Person
from courselight.store.tables.insights import FlagReason
from courselight.store.tables.looks import Act
from tests.support.clients import PASSWORD, session_token
from tests.support.factories import make_deployment, viewer_of
from tests.support.jobs import run_periodic_analyses
from tests.support.practising import answer_rightly, fill_unshuffled
from tests.support.quizzes import RIGHT, Classroom
from tests.support.recommendations import OTHERS, import_catalogue
from tests.support.styles import score_file, write_habits
from tests.support.warning_models import finished_course, look_for_finished_courses
from tests.support.warnings import START, analysed_course, member, write_class

NOW = START + timedelta(days=38)
SECRET = "a throwaway secret that guards only simulated data"
TOKEN = "a token that opens nothing"
NOTE = "Zoë said: “größer, 大きい, 🙂”,\tthen \\N"
UPLOAD = b"simulated,activity\r\n"


def fill_site(site, folder):
    """`site` must be new, with its clock at `NOW`. Gives what its pages are known to show."""
    deployment = make_deployment(site, name="Fictional University")
    for seed in (1, 2):
        finished_course(site, deployment, folder, seed=seed, title=f"Simulated past term {seed}")
    look_for_finished_courses(site)
    scores = score_file(write_habits(folder / "habits", students=FEWEST_LABELLED + 4)).encode()
    habits = analysed_course(site, folder / "habits", deployment=deployment, title="Simulated art")
    upload_scores(site, Classroom(site, habits).teacher, "scores.csv", scores)
    course = analysed_course(
        site, write_class(folder / "class"), deployment=deployment, title="Simulated biology"
    )
    room = Classroom(site, course)
    students = [viewer_of(site, member(site, course, str(number))) for number in range(7)]
    _teach(room, students)
    import_catalogue(site, deployment.id, enrolments=OTHERS + "S1,1\n")
    erase_person(site, room.person().person_id, None)
    with site.database.write() as session:
        session.execute(update(Course).values(simulated=True, launched_at=NOW))
    run_periodic_analyses(site)
    _thin_out(site, course)
    _leave_under_way(room, students[1])
    _add_plain_rows(site, deployment, course, students[1].person_id, room.teacher.person_id)
    own, teacher = f"/courses/{course.id}", [course.id, room.teacher.person_id]
    quiet, busy = (student.person_id for student in students[:2])
    return [
        {"as": teacher, "path": f"{own}/students", "shows": "Fictional 0"},
        {"as": teacher, "path": f"{own}/students/{quiet}", "shows": " ".join(NOTE.split())},
        {"as": teacher, "path": f"{own}/questions/", "shows": "Cells 2"},
        {"as": teacher, "path": f"{own}/settings/", "shows": "Practice grade"},
        {"as": [course.id, busy], "path": f"{own}/quizzes/", "shows": "Midterm"},
        {"as": "admin", "path": "/admin/", "shows": "Fictional University"},
    ]


def empty_tables(site):
    with site.database.read() as session:
        return [
            name
            for name, table in sorted(declared_schema().tables.items())
            if not session.scalar(select(func.count()).select_from(table))
        ]


def _teach(room, students):
    site, course = room.site, room.course
    fill_unshuffled(site, course, 3)
    for student in students:
        answer_rightly(site, student.membership, 3)
    refit(site, course.id)
    flag_question(site, students[0], 1, 1, FlagReason.OTHER, NOTE)
    add_exam_date(site, room.teacher, "Final", NOW.date() + timedelta(days=30))
    for title, questions in read_bank("biology").items():  # every type of question, and an image
        varied = list({question.type: question for question in questions}.values())
        add_questions(site, course.id, f"Biology: {title}", varied, pictures_in(varied))
    room.choose(competition=True)
    room.sit(students[1], room.exam(), RIGHT)
    room.drill(students[2], start_quiz(site, students[2], room.exercise()), RIGHT)
    add_note(site, room.teacher, students[0].person_id, 0, NOTE)
    record_look(site, room.teacher, Act.CLASS_LIST)


def _thin_out(site, course):
    """The other classes had to be large only for the models to learn from them."""
    with site.database.write() as session:
        ours = select(Membership.person_id).filter_by(course_id=course.id)
        session.execute(delete(Person).where(Person.id.not_in(ours), Person.id % 16 != 0))


def _leave_under_way(room, student):
    site, course = room.site, room.course
    published_keys(site)
    invite(site)
    admins.sign_in(site, admins.add_admin(site, "fictional", PASSWORD).username, PASSWORD)
    session_token(site, student.membership)
    upload_activity(site, room.teacher, "simulated.csv", BytesIO(UPLOAD), "UTC")
    source = {"folder": "simulated", "course": "BIO"}  # in place of a path of this machine
    with site.database.write() as session:
        session.execute(update(Source).values(settings=source))
        to = {"course_id": course.id, "recipient_id": student.person_id}
        post(site, session, Letter("Hello", NOTE), key="hello", **to)


def _add_plain_rows(site, deployment, course, student_id, teacher_id):
    """Only to tables that are still empty, in an order that suits their references."""
    sealed, later = site.vault.encrypt(TOKEN), NOW + timedelta(days=30)
    platform, lms = {"platform_id": deployment.platform_id}, {"deployment_id": deployment.id}
    here, person = {"course_id": course.id}, {"person_id": student_id}
    past = {"course_id": 1}
    with site.database.read() as session:
        graduate = session.scalar(select(func.min(Membership.person_id)).filter_by(**past))
        leaver = session.scalar(select(func.max(Membership.person_id)).filter_by(**past))
    account = {"engine": "postgresql", "host": "lms.example", "database": "lms", "user": "reader"}
    reminded = asdict(Choice(True)) | {"language": "en", "chosen_at": NOW, "known_arrival": 0}
    rows = {
        "canvas_sites": platform
        | {"origin": "https://lms.example", "sealed_client_secret": sealed},
        "canvas_tokens": platform | {"user_id": "1", "sealed_access": sealed},
        "canvas_turns": {"token_id": 1, "expires_at": NOW},
        "canvas_events": here | {"id": "event", "user_id": "1", "time": NOW},
        "moodle_tokens": lms | {"sealed_token": sealed, "username": "reader", "functions": []},
        "moodle_databases": lms | {"account": account, "sealed_password": sealed},
        "service_tokens": platform | {"scopes": "s", "sealed_token": sealed, "expires_at": NOW},
        "used_nonces": {"nonce": "used", "expires_at": NOW},
        "sign_in_attempts": {"username_hash": "0" * 64, "expires_at": NOW},
        "disabled_features": {"feature": "styles"},
        "periodic_jobs": {"kind": "tidy_up", "queued_at": NOW},
        "job_pauses": platform | {"kind": "read_roster", "failures": 1, "until": NOW},
        "grade_columns": here | {"target": "practice", "label": "Practice grade"},
        "scores": person | {"column_id": 1, "value": 100 / 3},
        "competitors": here | person | {"nickname": "Fictional Otter"},
        "daily_times": here | person | {"minutes": 10},
        "importance_ratings": person | {"question_id": 1, "value": 4},
        "checked_versions": {"version_id": 2, "checked_at": NOW},
        "question_arrivals": {"question_id": 1},
        "reminder_subscriptions": here | person | reminded,
        "quiz_extensions": person | {"quiz_id": 1, "minutes": 5, "attempts": 0},
        "list_preferences": here
        | {"person_id": teacher_id, "size": 5, "digest": True, "language": "en"},
        "concept_edits": here | {"key": "own", "title": "Osmosis", "concept_class": "key_point"},
        "link_edits": here | {"source": "own", "relation": "contains", "target": "x", "present": 0},
        "path_flags": past | {"person_id": graduate, "on_track": False, "intervals": [[0, 2]]},
        "pulses": {"part": "scheduler", "seen_at": NOW},
        "request_counts": {
            "endpoint": "home",
            "status": 200,
            "bucket": 0,
            "requests": 1,
            "microseconds": 2**33,
        },
        "reactions": person | {"listing_id": 3, "saved": True, "created_at": NOW},
        "stated_interests": person | {"category": "Maths"},
        "course_links": here | {"listing_id": 3, "relation": "next"},
        "past_courses": past | {"origin": "lms", "pass_mark": 50, "imported_at": NOW},
        "final_grades": past | {"person_id": graduate, "grade": 71.5},
        "past_listings": lms | {"read_at": NOW, "undated": 0},
        "ended_courses": lms | {"lms_id": "9", "title": "Old", "starts_at": START, "ends_at": NOW},
        "opt_outs": {"person_id": leaver, "chosen_at": NOW},
        "retention_periods": {"subject": "log", "months": 12},
        "deletion_notices": past | {"delete_at": later},
        "kept_courses": {"course_id": 2, "kept_at": NOW},
    }
    empty, tables = empty_tables(site), declared_schema().tables
    with site.database.write() as session:
        for name, row in rows.items():
            if name in empty:
                session.execute(tables[name].insert().values(row))
