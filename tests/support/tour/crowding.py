"""More rows for every list that is not one of students."""

from datetime import timedelta

from courselight.store.tables.history import Origin, PastCourse
from courselight.store.tables.platforms import Deployment
from courselight.store.tables.questions import Question
from tests.support.factories import enrol, make_course, rows, stored
from tests.support.questions import fill_topic
from tests.support.tour.submitting import send


def add_more(site, course, teacher, count):
    (deployment,) = rows(site, Deployment, id=course.deployment_id)
    for number in range(count):
        fill_topic(site, course, 5, f"Further topic {number}")
        keys = [question.key for question in rows(site, Question, course_id=course.id)[-5:]]
        plan = {"title": f"Further quiz {number}", "question_keys": keys, "published": "on"}
        send(teacher, f"/courses/{course.id}/quizzes/new/exercise", **plan)

        enrol(site, make_course(site, deployment, launched_at=site.now()))
        long_ago = site.now() - timedelta(days=1000)
        dates = dict.fromkeys(("starts_at", "ends_at", "set_up_at", "created_at"), long_ago)
        enrol(site, make_course(site, deployment, **dates))
        past = make_course(site, deployment, **dates)
        enrol(site, past, outcome="pass")
        stored(site, PastCourse(course_id=past.id, origin=Origin.BUNDLE, imported_at=site.now()))
