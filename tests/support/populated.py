"""A course that has some of everything, all of it recognisable.

Whatever a route takes an id of has a row here with the id 1 or 2, or the key `KEY`.
"""

from datetime import timedelta
from io import BytesIO

from sqlalchemy import select

from courselight.practice.quizzes.plan import Allowance
from courselight.services.practice.settings import add_exam_date
from courselight.services.questions.flags import flag_question
from courselight.services.questions.importing.uploading import upload_questions
from courselight.services.quizzes.extensions import set_extension
from courselight.services.quizzes.starting import start_quiz
from courselight.services.uploads.activity import upload_activity
from courselight.services.warnings.actions import add_note
from courselight.services.warnings.corrections import send_correction
from courselight.store.migrate import declared_schema
from courselight.store.tables.courses import Membership
from courselight.store.tables.insights import FlagReason
from courselight.store.tables.quizzes import Quiz
from tests.support.factories import rows, viewer_of
from tests.support.jobs import run_due_jobs
from tests.support.practising import answer_rightly, fill_unshuffled
from tests.support.quizzes import RIGHT, Classroom
from tests.support.warnings import analysed_course, change, write_class

SECRET = "Confidential"
KEY = "x"  # what the tests of access put for a part of a path that is no number


def populate(site, folder):
    bundle = write_class(folder / "populated", name=f"{SECRET} {{}}")
    course = analysed_course(site, bundle, title=SECRET)
    members = sorted(rows(site, Membership, course_id=course.id), key=lambda one: one.person_id)
    first, second = (viewer_of(site, member) for member in members[:2])
    room = Classroom(site, course)
    _practise(room, first, second)
    _take_quizzes(room, first, second)
    send_correction(site, first, 0, SECRET)
    add_note(site, room.teacher, second.person_id, 0, SECRET)
    _upload(room)
    return course


def every_row(site):
    with site.database.read() as session:
        return {
            (table.name, repr(row))
            for table in declared_schema().sorted_tables
            for row in session.execute(select(table))
        }


def _practise(room, *students):
    site = room.site
    fill_unshuffled(site, room.course, 3, SECRET)
    add_exam_date(site, room.teacher, SECRET, site.now().date() + timedelta(days=30))
    for session_id, student in enumerate(students, start=1):
        answer_rightly(site, student.membership, 2)
        flag_question(site, student, session_id, 1, FlagReason.OTHER, SECRET)


def _take_quizzes(room, sitter, driller):
    """One attempt is finished and one is under way."""
    site, questions = room.site, room.stock(2, SECRET, prefix=f"{SECRET} quiz")
    exam = room.exam(title=SECRET, question_keys=questions)
    change(site, Quiz, {"key": exam}, key=KEY)
    set_extension(site, room.teacher, KEY, sitter.person_id, Allowance(minutes=5))
    room.sit(sitter, KEY, RIGHT)
    exercise = room.exercise(title=SECRET, question_keys=questions)
    room.drill(driller, start_quiz(site, driller, exercise), RIGHT)


def _upload(room):
    """The question file waits to be confirmed, and the activity file to be read."""
    gift = BytesIO(f"{SECRET} is a word.{{T}}".encode())
    upload_questions(room.site, room.teacher, f"{SECRET}.gift", gift)
    run_due_jobs(room.site, only=["read_question_upload"])
    upload_activity(room.site, room.teacher, f"{SECRET}.csv", BytesIO(SECRET.encode()), "UTC")
