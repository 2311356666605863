"""Exercises and exams on questions whose first option is right."""

from datetime import timedelta

from sqlalchemy import select

from courselight.practice.questions.details import Details
from courselight.practice.quizzes.modes import Mode
from courselight.practice.quizzes.plan import Plan
from courselight.roles import Role
from courselight.services.practice.settings import PracticeSettings, save_practice_settings
from courselight.services.questions.saving import Entry, save_questions
from courselight.services.quizzes.editing import add_quiz
from courselight.services.quizzes.papers import hand_in, save_answer
from courselight.services.quizzes.starting import start_quiz
from courselight.services.quizzes.turns import check_answer
from courselight.store.tables.questions import Topic
from tests.support.factories import enrol, make_course, viewer_of
from tests.support.questions import make_question

RIGHT, WRONG = {"choice": ["0"]}, {"choice": ["1"]}


class Classroom:
    def __init__(self, site, course=None):
        self.site, self.course = site, course or make_course(site)
        self.teacher = self.person(Role.INSTRUCTOR)

    def person(self, role=Role.STUDENT, **columns):
        return viewer_of(self.site, enrol(self.site, self.course, role, **columns))

    def stock(self, count, topic="Cells", prefix=None, **details):
        """Returns the keys, which are also the ends of the prompts."""
        keys = [f"{prefix or topic} {number}" for number in range(1, count + 1)]
        entries = [
            Entry(topic, make_question(key, shuffle=False), Details(**details), key) for key in keys
        ]
        save_questions(self.site, self.course.id, entries)
        return keys

    def topic_key(self, title):
        with self.site.database.read() as session:
            found = select(Topic.key).filter_by(course_id=self.course.id, title=title)
            return session.scalars(found).one()

    def plan(self, **fields):
        """Unless told otherwise, two exam-only questions, open for a day."""
        if not {"question_keys", "draws"} & fields.keys():
            fields["question_keys"] = self.stock(2, "Sealed", exam_only=True)
        closes_at = self.site.now() + timedelta(days=1)
        return Plan(**{"title": "Midterm", "published": True, "closes_at": closes_at} | fields)

    def exam(self, **fields):
        return add_quiz(self.site, self.teacher, Mode.EXAM, self.plan(**fields))

    def exercise(self, **fields):
        plan = self.plan(**{"title": "Warm-up", "question_keys": self.stock(2)} | fields)
        return add_quiz(self.site, self.teacher, Mode.EXERCISE, plan)

    def choose(self, **settings):
        save_practice_settings(self.site, self.teacher, PracticeSettings(**settings))

    def sit(self, viewer, key, *answers, finish=True):
        attempt_id = start_quiz(self.site, viewer, key)
        for position, fields in enumerate(answers, start=1):
            save_answer(self.site, viewer, attempt_id, position, fields)
        if finish:
            hand_in(self.site, viewer, attempt_id)
        return attempt_id

    def drill(self, viewer, attempt_id, *answers):
        for position, fields in enumerate(answers, start=1):
            check_answer(self.site, viewer, attempt_id, position, fields)
        return attempt_id
