"""A quiz's results, for staff."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, median

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from courselight.errors import NotFoundError
from courselight.i18n import _
from courselight.services.access import SMALLEST_GROUP, Permission, Viewer, visible_students
from courselight.services.quizzes.catalogue import find_quiz
from courselight.services.quizzes.disclosure import EVERYTHING, is_anonymous
from courselight.services.quizzes.extensions import class_list
from courselight.services.quizzes.outcomes import Outcome, outcome_of
from courselight.services.site import Site
from courselight.store.tables.courses import Membership, Person
from courselight.store.tables.questions import Question, QuestionVersion
from courselight.store.tables.quizzes import Attempt, AttemptQuestion, Quiz


@dataclass(frozen=True)
class StudentResult:
    person: Person
    attempts: list[Attempt]

    @property
    def finished(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts if attempt.closed_at]

    @property
    def best(self) -> Attempt | None:
        return max(self.finished, key=lambda attempt: attempt.share, default=None)


@dataclass(frozen=True)
class QuestionResult:
    excerpt: str
    students: int
    mean: float


@dataclass(frozen=True)
class Results:
    quiz: Quiz
    class_size: int
    finishers: int
    mean: float | None  # of each student's best attempt
    median: float | None
    questions: list[QuestionResult]  # by first attempts, hardest first
    students: list[StudentResult] | None  # None where results are anonymous
    some_anonymous: bool


def results_of(site: Site, viewer: Viewer, key: str) -> Results:
    viewer.require(Permission.SEE_STUDENTS)
    with site.database.read() as session:
        quiz = find_quiz(session, viewer, key)
        visible = _visible(session, viewer).where(Attempt.quiz_id == quiz.id)
        attempts = session.scalars(visible.order_by(Attempt.id)).all()
        people, anonymous = class_list(session, viewer), is_anonymous(session, quiz)
        named = [attempt for attempt in attempts if not attempt.anonymous]
        # Figures over everyone, beside the named results, would give the others away.
        counted = attempts if anonymous else named
        students, fewest = _by_student(people, counted), SMALLEST_GROUP if anonymous else 1
        shares = [student.best.share for student in students if student.best]
        firsts = [student.finished[0].id for student in students if student.finished]
        enough = len(shares) >= fewest
        return Results(
            quiz=quiz,
            class_size=len(people),
            finishers=len(shares),
            mean=fmean(shares) if enough else None,
            median=median(shares) if enough else None,
            questions=_by_question(session, firsts, fewest),
            students=None if anonymous else students,
            some_anonymous=len(named) < len(attempts),
        )


def student_outcome(
    site: Site, viewer: Viewer, key: str, attempt_id: int
) -> tuple[Quiz, Person, Attempt, Outcome]:
    viewer.require(Permission.SEE_STUDENTS)
    with site.database.read() as session:
        quiz = find_quiz(session, viewer, key)
        attempt = session.scalar(
            _visible(session, viewer).where(
                Attempt.id == attempt_id, Attempt.quiz_id == quiz.id, Attempt.closed_at.is_not(None)
            )
        )
        if attempt is None or attempt.anonymous or is_anonymous(session, quiz):
            raise NotFoundError(_("There is no such attempt among your students'."))
        person = session.get_one(Person, attempt.person_id)
        return quiz, person, attempt, outcome_of(site, session, attempt, EVERYTHING)


def _visible(session: Session, viewer: Viewer) -> Select[Attempt]:
    students = select(Membership.person_id).where(visible_students(session, viewer))
    return select(Attempt).where(~Attempt.trial, Attempt.person_id.in_(students))


def _by_student(people: Sequence[Person], attempts: Sequence[Attempt]) -> list[StudentResult]:
    results = {person.id: StudentResult(person, []) for person in people}
    for attempt in attempts:
        if attempt.person_id in results:
            results[attempt.person_id].attempts.append(attempt)
    return list(results.values())


def _by_question(session: Session, attempt_ids: list[int], fewest: int) -> list[QuestionResult]:
    mean = func.avg(AttemptQuestion.score)
    rows = session.execute(
        select(Question.excerpt, func.count(), mean)
        .select_from(AttemptQuestion)
        .join(QuestionVersion)
        .join(Question)
        .where(AttemptQuestion.attempt_id.in_(attempt_ids))
        .group_by(Question.id)
        .having(func.count() >= fewest)
        .order_by(mean, Question.id)
    )
    return [QuestionResult(*row) for row in rows]
