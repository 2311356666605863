"""The name that an id stands for, put beside it."""

from collections.abc import Callable
from functools import cache
from typing import Any

from sqlalchemy import Select, func, select

from courselight.services.privacy.holdings import Row
from courselight.services.site import Site
from courselight.store.tables.activity import Assessment, Item
from courselight.store.tables.courses import Course, Person
from courselight.store.tables.grades import GradeColumn
from courselight.store.tables.questions import Question, QuestionVersion, Topic
from courselight.store.tables.quizzes import Quiz
from courselight.store.tables.recommendations import Listing

_Lookup = Callable[[Any, int | None], Select[Any]]  # given the id, and the row's course
_NAME = func.coalesce(Person.name, Person.lms_id)
_LABELS: dict[str, tuple[str, _Lookup]] = {
    "course_id": ("course", lambda id, _: select(Course.title).filter_by(id=id)),
    "person_id": ("person", lambda id, _: select(_NAME).where(Person.id == id)),
    "author_id": ("author", lambda id, _: select(_NAME).where(Person.id == id)),
    "sender_id": ("sender", lambda id, _: select(_NAME).where(Person.id == id)),
    "topic_id": ("topic", lambda id, _: select(Topic.title).filter_by(id=id)),
    "quiz_id": ("quiz", lambda id, _: select(Quiz.title).filter_by(id=id)),
    "column_id": ("column", lambda id, _: select(GradeColumn.label).filter_by(id=id)),
    "listing_id": ("listing", lambda id, _: select(Listing.title).filter_by(id=id)),
    "question_id": ("question", lambda id, _: select(Question.excerpt).filter_by(id=id)),
    "version_id": (
        "question",
        lambda id, _: (
            select(Question.excerpt).join(QuestionVersion).where(QuestionVersion.id == id)
        ),
    ),
    "item": (
        "item_title",
        lambda id, course: select(Item.title).filter_by(course_id=course, item=id),
    ),
    "assessment": (
        "assessment_title",
        lambda id, course: select(Assessment.title).filter_by(course_id=course, assessment=id),
    ),
}


def labeller(site: Site) -> Callable[[Row], Row]:
    @cache
    def label(column: str, id: object, course_id: int | None) -> str | None:
        with site.database.read() as session:
            return session.scalar(_LABELS[column][1](id, course_id))

    def labelled(row: Row) -> Row:
        result, course_id = {}, row.get("course_id")
        for column, value in row.items():
            result[column] = value
            if column in _LABELS:
                result[_LABELS[column][0]] = value and label(column, value, course_id)
        return result

    return labelled
