"""Writing, releasing and removing exercises and exams."""

from datetime import datetime

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from courselight.errors import InputError, NotAllowedError
from courselight.i18n import _, ngettext
from courselight.practice.quizzes.modes import Mode
from courselight.practice.quizzes.plan import MOST_QUESTIONS, Plan
from courselight.services.access import Permission, Viewer
from courselight.services.courses.locking import lock_course
from courselight.services.questions.bank import in_bank, new_key
from courselight.services.quizzes.catalogue import find_exam, find_quiz, offered_to
from courselight.services.quizzes.scores import queue_grades
from courselight.services.quizzes.timing import reschedule
from courselight.services.site import Site
from courselight.store.tables.questions import Question
from courselight.store.tables.quizzes import Attempt, Quiz

_OF_AN_EXERCISE = {"title", "instructions", "published", "question_keys", "shuffle"}


def add_quiz(site: Site, viewer: Viewer, mode: Mode, plan: Plan) -> str:
    """Returns its key."""
    viewer.require(Permission.EDIT_QUESTIONS)
    quiz = Quiz(course_id=viewer.course.id, key=new_key(), mode=mode)
    with site.database.write() as session:
        _apply(site, session, viewer, quiz, plan)
    return quiz.key


def change_quiz(site: Site, viewer: Viewer, key: str, plan: Plan) -> None:
    """Attempts that have begun keep their questions, and follow the new times."""
    viewer.require(Permission.EDIT_QUESTIONS)
    with site.database.write() as session:
        quiz = find_quiz(session, viewer, key, lock=True)
        if quiz.is_exam and was_taken(session, quiz) and not viewer.can(Permission.CONFIGURE):
            raise NotAllowedError(_("Students have begun, so only an instructor can change this."))
        _apply(site, session, viewer, quiz, plan)
        queue_grades(site, session, quiz.course_id)


def set_released(site: Site, viewer: Viewer, key: str, *, released: bool) -> None:
    viewer.require(Permission.CONFIGURE)
    with site.database.write() as session:
        find_exam(session, viewer, key, lock=True).released_by_hand = released
        queue_grades(site, session, viewer.course.id)


def keep_out_of_practice(site: Site, viewer: Viewer, key: str) -> None:
    """Makes every question that the exam might ask exam-only."""
    viewer.require(Permission.EDIT_QUESTIONS)
    with site.database.write() as session:
        lock_course(session, viewer.course.id)
        exam = find_exam(session, viewer, key)
        keys = [one.key for one in exam.recipe.reach(offered_to(session, exam, site.now()))]
        asked = update(Question).where(in_bank(viewer.course.id), Question.key.in_(keys))
        session.connection().execute(asked.values(exam_only=True))


def remove_quiz(site: Site, viewer: Viewer, key: str) -> None:
    viewer.require(Permission.EDIT_QUESTIONS)
    with site.database.write() as session:
        quiz = find_quiz(session, viewer, key, lock=True)
        if was_taken(session, quiz):
            raise InputError(_("Students' answers would be lost. Unpublish it instead."))
        session.delete(quiz)


def was_taken(session: Session, quiz: Quiz) -> bool:
    taken = select(Attempt.id).filter_by(quiz_id=quiz.id, trial=False)
    return session.scalar(taken.limit(1)) is not None


def in_course_zone(viewer: Viewer, moment: datetime | None) -> datetime | None:
    return moment and moment.replace(tzinfo=moment.tzinfo or viewer.course.zone)


def _apply(site: Site, session: Session, viewer: Viewer, quiz: Quiz, plan: Plan) -> None:
    if not quiz.is_exam:
        plan = Plan(**plan.model_dump(include=_OF_AN_EXERCISE))
    if plan.recipe.length > MOST_QUESTIONS:
        raise InputError(_("Choose at most %d questions.") % MOST_QUESTIONS)
    for name, value in plan:
        setattr(quiz, name, in_course_zone(viewer, value) if name.endswith("_at") else value)
    quiz.question_keys = list(dict.fromkeys(plan.question_keys))
    if quiz.opens_at and quiz.closes_at and quiz.closes_at <= quiz.opens_at:
        raise InputError(_("The exam must close after it opens."))
    if quiz.published:
        _check_questions(session, quiz, site.now())
    session.add(quiz)
    session.flush()
    reschedule(session, quiz)


def _check_questions(session: Session, quiz: Quiz, now: datetime) -> None:
    if not quiz.recipe.length:
        raise InputError(_("Choose some questions before you publish."))
    if missing := quiz.recipe.shortfall(offered_to(session, quiz, now)):
        raise InputError(describe_shortfall(missing))


def describe_shortfall(missing: int) -> str:
    count = ngettext("%d question cannot be asked.", "%d questions cannot be asked.", missing)
    causes = _(
        "Look for drafts, removed questions, topics that are not released in time, exam-only "
        "questions in an exercise, and topics with too few questions to draw."
    )
    return f"{count % missing} {causes}"
