"""Making, on a simulated site, the pages to which only a form leads."""

from sqlalchemy import select

from benchmarks.pages.visitor import Visitor
from benchmarks.sites import Copy
from courselight.roles import Role
from courselight.services.access import current_students
from courselight.store.tables.courses import Membership
from courselight.store.tables.questions import Question, Topic
from courselight.store.tables.quizzes import Attempt, Quiz
from tests.support.clients import page_of
from tests.support.factories import rows
from tests.support.tour.submitting import answer_to, send

_PUBLIC = ["/admin/sign-in", "/healthz", "/lti/jwks", "/lti/canvas.json"]


def entrances(copy: Copy, visitors: dict[str, Visitor]) -> dict[str, list[str]]:
    """By role, the URLs from which links lead to all the others."""
    home, student = f"/courses/{copy.course.id}", copy.members[Role.STUDENT]
    quizzes = {quiz.title: quiz for quiz in rows(copy.site, Quiz, course_id=copy.course.id)}
    with copy.site.database.read() as session:
        words = session.scalar(select(Question.excerpt).filter_by(course_id=copy.course.id))
        students = select(Membership.person_id).where(current_students(copy.course.id))
        midterms = select(Attempt.id).filter_by(quiz_id=quizzes["Midterm"].id)
        marked = session.scalar(midterms.where(Attempt.person_id.in_(students)))
    search = "+".join(words.split()[:3])
    teacher = visitors[Role.INSTRUCTOR]
    return {role: [f"{home}/"] for role in copy.members} | {
        Role.STUDENT: [
            f"{home}/",
            f"{home}/practice/ask?q={search}",
            f"{home}/my-data/kinds/quizzes",
            *_practice(visitors[Role.STUDENT], home),
            *_attempts(copy, visitors[Role.STUDENT], home, quizzes["Exercise 1"]),
        ],
        Role.INSTRUCTOR: [
            f"{home}/",
            f"{home}/map/flagged",
            f"{home}/questions/?words={search}",
            f"{home}/quizzes/{quizzes['Midterm'].key}/results/{marked}",
            *(f"{home}/quizzes/{quizzes[one].key}/results" for one in ("Midterm", "Exercise 1")),
            send(teacher, f"{home}/students/all", search="an"),
            send(teacher, f"{home}/settings/people", search="an"),
        ],
        "admin": [
            "/admin/",
            f"/admin/people/{student.person_id}",
            "/admin/privacy/retention/courses?months=12",
        ],
        "public": _PUBLIC,
    }


def _practice(student: Visitor, home: str) -> list[str]:
    """A question with its feedback, a finished session and one under way."""
    start = f"{home}/practice/sessions"
    session = send(student, start, aim="extra")
    while form := page_of(student.get(session)).select_one(
        f"form[action^='{session}/']:not([action$=ratings])"
    ):
        step = send(student, form["action"], **answer_to(form, "text").to_dict(False))
    return [step, session, send(student, start, aim="extra")]


def _attempts(copy: Copy, student: Visitor, home: str, exercise: Quiz) -> list[str]:
    topics = [topic.key for topic in rows(copy.site, Topic, course_id=copy.course.id)]
    finished = send(student, f"{home}/quizzes/self-test", topics=topics, length=20)
    send(student, f"{finished}/hand-in")
    running = send(student, f"{home}/quizzes/self-test", topics=topics, length=20)
    drill = send(student, f"{home}/quizzes/{exercise.key}/start")
    form = page_of(student.get(drill)).select_one(f"form[action='{drill}/1']")
    feedback = send(student, form["action"], **answer_to(form, "text").to_dict(False))
    return [finished, running, drill, feedback]
