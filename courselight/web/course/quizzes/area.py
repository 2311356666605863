"""What the quiz pages share."""

from flask import Blueprint, redirect, url_for
from werkzeug import Response

from courselight.services.access import Permission
from courselight.services.features import Feature
from courselight.web.guards import for_course

blueprint = Blueprint("quizzes", __name__, url_prefix="/quizzes")

for_takers = for_course(Permission.PRACTISE, Feature.PRACTICE)
for_authors = for_course(Permission.EDIT_QUESTIONS, Feature.PRACTICE)
for_markers = for_course(Permission.SEE_STUDENTS, Feature.PRACTICE)
for_instructors = for_course(Permission.CONFIGURE, Feature.PRACTICE)


def to_attempt(attempt_id: int, at: int | None = None) -> Response:
    return redirect(url_for("quizzes.attempt", attempt_id=attempt_id, at=at), 303)
