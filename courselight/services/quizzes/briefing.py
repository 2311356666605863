"""What someone should know about a quiz before it is taken."""

from dataclasses import dataclass

from sqlalchemy import select

from courselight.services.access import Viewer
from courselight.services.courses.link_targets import quiz_rule, quiz_target
from courselight.services.practice.settings import practice_settings
from courselight.services.quizzes.catalogue import offered_to, sees_unreleased
from courselight.services.quizzes.disclosure import Released, is_anonymous, released
from courselight.services.quizzes.editing import describe_shortfall
from courselight.services.site import Site
from courselight.store.tables.grades import GradeColumn
from courselight.store.tables.quizzes import Quiz


@dataclass(frozen=True)
class StaffNotes:
    shortfall: str
    shared: int  # of an exam's questions, those that students can meet in practice
    released: Released
    grades_held_back: bool


@dataclass(frozen=True)
class Briefing:
    length: int
    anonymous: bool
    exception_to_anonymity: bool
    grading_rule: str | None  # None unless scores go to the gradebook
    staff: StaffNotes | None


def briefing(site: Site, viewer: Viewer, quiz: Quiz) -> Briefing:
    column = select(GradeColumn.id).filter_by(course_id=quiz.course_id, target=quiz_target(quiz))
    with site.database.read() as session:
        on_offer = offered_to(session, quiz, site.now())
        anonymous, has_column = is_anonymous(session, quiz), bool(session.scalar(column))
        exception = quiz.named and practice_settings(session, quiz.course_id).anonymous
    missing = quiz.recipe.shortfall(on_offer)
    notes = StaffNotes(
        shortfall=describe_shortfall(missing) if missing else "",
        shared=sum(not one.exam_only for one in quiz.recipe.reach(on_offer)) * quiz.is_exam,
        released=released(quiz, site.now()),
        grades_held_back=has_column and anonymous,
    )
    return Briefing(
        length=quiz.recipe.length - missing,
        anonymous=anonymous,
        exception_to_anonymity=exception,
        grading_rule=quiz_rule(quiz) if has_column and not anonymous else None,
        staff=notes if sees_unreleased(viewer) else None,
    )
