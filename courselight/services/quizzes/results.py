"""A quiz's results, for staff."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, median

from sqlalchemy import Double, Integer, Select, func, select
from sqlalchemy.orm import Session

from courselight.errors import NotFoundError
from courselight.i18n import _
from courselight.services.access import SMALLEST_GROUP, Permission, Viewer, visible_students
from courselight.services.paging import Paged, page_of_students
from courselight.services.quizzes.catalogue import find_quiz
from courselight.services.quizzes.disclosure import EVERYTHING, is_anonymous
from courselight.services.quizzes.extensions import Student, class_list
from courselight.services.quizzes.outcomes import Outcome, outcome_of
from courselight.services.site import Site
from courselight.store.tables.courses import Membership, Person
from courselight.store.tables.questions import Question, QuestionVersion
from courselight.store.tables.quizzes import Attempt, AttemptQuestion, Quiz
from courselight.text import folded


@dataclass(frozen=True)
class StudentResult:
    person: Student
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
    students: Paged[StudentResult] | None  # None where results are anonymous
    some_anonymous: bool


def results_of(site: Site, viewer: Viewer, key: str, search: str = "", page: int = 1) -> Results:
    """The figures are of everyone in sight, whatever the search and the page."""
    viewer.require(Permission.SEE_STUDENTS)
    with site.database.read() as session:
        quiz = find_quiz(session, viewer, key)
        people, anonymous = class_list(session, viewer), is_anonymous(session, quiz)
        visible = _visible(session, viewer).where(Attempt.quiz_id == quiz.id)
        # Figures over everyone, beside the named results, would give the others away.
        firsts, shares = _firsts_and_bests(session, visible if anonymous else _named(visible))
        fewest = SMALLEST_GROUP if anonymous else 1
        enough = len(shares) >= fewest
        shown = page_of_students(_called(people, search), page)
        theirs = _named(visible).where(Attempt.person_id.in_([one.id for one in shown.rows]))
        students = _by_student(session, shown.rows, theirs)
        return Results(
            quiz=quiz,
            class_size=len(people),
            finishers=len(shares),
            mean=fmean(shares) if enough else None,
            median=median(shares) if enough else None,
            questions=_by_question(session, firsts, fewest),
            students=None if anonymous else Paged(students, shown.number, shown.pages, shown.total),
            some_anonymous=session.scalar(visible.where(Attempt.anonymous).limit(1)) is not None,
        )


def named_results(site: Site, viewer: Viewer, key: str) -> list[StudentResult]:
    """Of everyone in sight."""
    viewer.require(Permission.SEE_STUDENTS)
    with site.database.read() as session:
        quiz = find_quiz(session, viewer, key)
        if is_anonymous(session, quiz):
            raise NotFoundError(_("These results are anonymous, so there is no list of students."))
        attempts = _named(_visible(session, viewer)).where(Attempt.quiz_id == quiz.id)
        return _by_student(session, class_list(session, viewer), attempts)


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


def _named(attempts: Select[Attempt]) -> Select[Attempt]:
    return attempts.where(~Attempt.anonymous)


def _called(people: list[Student], search: str) -> list[Student]:
    words = folded(search).split()
    return [one for one in people if all(word in folded(one.name or one.lms_id) for word in words)]


def _by_student(
    session: Session, people: Sequence[Student], attempts: Select[Attempt]
) -> list[StudentResult]:
    results = {person.id: StudentResult(person, []) for person in people}
    for attempt in session.scalars(attempts.order_by(Attempt.id)):
        if attempt.person_id in results:
            results[attempt.person_id].attempts.append(attempt)
    return list(results.values())


def _firsts_and_bests(session: Session, attempts: Select[Attempt]) -> tuple[list[int], list[float]]:
    """For each student who has finished, the id of their first attempt and their best share."""
    each = (
        attempts.with_only_columns(func.min(Attempt.id), func.max(Attempt.marks / Attempt.length))
        .where(Attempt.closed_at.is_not(None))
        .group_by(Attempt.person_id)
    )
    found = session.connection().execute(each).all()
    return [first for first, _best in found], [best or 0 for _first, best in found]


def _by_question(session: Session, attempt_ids: list[int], fewest: int) -> list[QuestionResult]:
    score = AttemptQuestion.score
    # Summed before the joins, which would otherwise be made for every answer.
    sums = (
        select(AttemptQuestion.version_id, func.count().label("asked"))
        .add_columns(func.count(score).label("marked"), func.sum(score).label("marks"))
        .where(AttemptQuestion.attempt_id.in_(attempt_ids))
        .group_by(AttemptQuestion.version_id)
        .subquery()
    )
    students = func.sum(sums.c.asked).cast(Integer)
    mean = func.sum(sums.c.marks) / func.sum(sums.c.marked).cast(Double)
    rows = session.execute(
        select(Question.excerpt, students, mean)
        .join_from(sums, QuestionVersion, QuestionVersion.id == sums.c.version_id)
        .join(Question)
        .group_by(Question.id)
        .having(students >= fewest)
        .order_by(mean, Question.id)
    )
    return [QuestionResult(excerpt, count, float(share)) for excerpt, count, share in rows]
