"""Students' ratings of how important a question is, which the utility ranking weighs."""

from collections.abc import Collection, Mapping

from sqlalchemy import Connection, func, select

from courselight.errors import InputError
from courselight.i18n import _
from courselight.practice.utility import RATINGS
from courselight.services.access import Viewer, analysed_students
from courselight.services.site import Site
from courselight.store.tables.courses import Membership
from courselight.store.tables.practice import Memory
from courselight.store.tables.practice_settings import ImportanceRating
from courselight.store.tables.questions import Question
from courselight.store.upsert import put


def rate_questions(site: Site, viewer: Viewer, ratings: Mapping[int, int]) -> None:
    """By question id. Only those that the viewer has answered are kept; a new rating replaces."""
    if not set(ratings.values()) <= set(RATINGS):
        raise InputError(_("Choose a rating from the list."))
    answered = (
        select(Question.id)
        .join(Memory)
        .where(Question.course_id == viewer.course.id, Memory.person_id == viewer.person_id)
    )
    with site.database.write() as session:
        for question_id in sorted(ratings.keys() & session.scalars(answered)):
            key = {"question_id": question_id, "person_id": viewer.person_id}
            put(session, ImportanceRating, key, {"value": ratings[question_id]})


def own_ratings(site: Site, viewer: Viewer, question_ids: Collection[int]) -> dict[int, int]:
    given = select(ImportanceRating.question_id, ImportanceRating.value).where(
        ImportanceRating.person_id == viewer.person_id,
        ImportanceRating.question_id.in_(question_ids),
    )
    with site.database.read() as session:
        return dict(session.execute(given).all())


def class_ratings(connection: Connection, course_id: int) -> dict[int, tuple[int, int]]:
    """For each rated question, the sum and the number of its ratings."""
    totals = (
        select(Question.id, func.sum(ImportanceRating.value), func.count())
        .join(ImportanceRating)
        .join(Membership, Membership.person_id == ImportanceRating.person_id)
        .where(Question.course_id == course_id, analysed_students(course_id))
        .group_by(Question.id)
    )
    return {question: (total, count) for question, total, count in connection.execute(totals)}
