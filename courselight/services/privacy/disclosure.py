"""What a person may see of their own rows without asking an admin. A table not named here: nothing.

It tells no more than the other pages do: no unreleased mark, nothing worked out from one, no right
answer that an exam may ask for, and nothing that staff wrote for staff.
"""

from collections.abc import Callable, Iterator

from sqlalchemy import select
from sqlalchemy.orm import Session

from courselight.i18n import N_
from courselight.practice.quizzes.modes import Mode
from courselight.services.access import Viewer
from courselight.services.courses.calendar import course_now
from courselight.services.privacy.holdings import Holding, Row
from courselight.services.questions.bank import usable_questions
from courselight.services.quizzes.disclosure import EVERYTHING, released
from courselight.services.site import Site
from courselight.store.tables.follow_ups import Action
from courselight.store.tables.outbox import Delivery
from courselight.store.tables.questions import Question, QuestionVersion
from courselight.store.tables.quizzes import Attempt, Quiz

# By the inventory's kind. Everyone reads the same, so that it tells nothing about them.
HELD_BACK = {
    "membership": N_("The outcome is left out, as it may not have been released."),
    "coursework": N_("A mark is left out until it is released."),
    "results": N_("These are left out, as they may not have been released."),
    "warnings": N_("Only the dates are given, as an estimate may rest on unreleased marks."),
    "follow_ups": N_("Only what you wrote yourself is given."),
    "practice": N_("Answers are left out during an exam, and for questions no longer in practice."),
    "quizzes": N_("Marks and marked answers are left out until they are released."),
    "messages": N_("Only messages that were sent are listed."),
}
WHOLLY_HELD_BACK = frozenset({"final_grades", "path_flags"})
_AS_STORED = (
    *("people", "opt_outs", "launch_sessions", "canvas_tokens", "list_preferences"),
    *("event_weeks", "activity_days", "canvas_events", "audit_groups"),
    *("practice_sessions", "learner_tallies", "topic_tallies", "knowledge_histories"),
    *("daily_times", "reminder_subscriptions", "competitors", "style_scores", "style_profiles"),
    *("listed_enrolments", "rankings", "reactions", "stated_interests"),
)


class Disclosure:
    def __init__(self, site: Site, session: Session, viewer: Viewer) -> None:
        course, now = viewer.course, site.now()
        self._course_now = course_now(site, course)
        quizzes = session.scalars(select(Quiz).filter_by(course_id=course.id)).all()
        self._published = {quiz.id for quiz in quizzes if quiz.published}
        self._released = {None: EVERYTHING} | {quiz.id: released(quiz, now) for quiz in quizzes}
        own = select(Attempt).filter_by(course_id=course.id, person_id=viewer.person_id)
        self._attempts = {attempt.id: attempt for attempt in session.scalars(own)}
        self._in_exam = any(
            one.mode is Mode.EXAM and not one.closed_at for one in self._attempts.values()
        )
        versions = select(QuestionVersion.id, Question.id).join(Question)
        self._in_practice = dict(
            session.execute(versions.where(usable_questions(course.id, now))).all()
        )
        self._questions = set(self._in_practice.values())
        self.rules: dict[str, Callable[[Row], Row | None]] = {
            **dict.fromkeys(_AS_STORED, lambda row: row),
            "memberships": lambda row: _without(row, "outcome"),
            "submissions": self._submission,
            "predictions": lambda row: _only(row, "course_id", "week", "as_of", "model"),
            "follow_ups": _follow_up,
            "outgoing_messages": _message,
            "practice_steps": lambda row: _without(row, "version_id"),
            "answers": self._answer,
            **dict.fromkeys(("memories", "importance_ratings", "question_flags"), self._question),
            "quiz_extensions": lambda row: row if row["quiz_id"] in self._published else None,
            "quiz_attempts": self._attempt,
            "quiz_attempt_questions": self._attempt_question,
            "scores": lambda row: _only(row, "column_id", "sent_value", "sent_at"),
        }

    def rows(self, holding: Holding, site: Site) -> Iterator[Row]:
        if rule := self.rules.get(holding.table.name):
            yield from filter(None, map(rule, holding.rows(site)))

    def _submission(self, row: Row) -> Row | None:
        if row["released_at"] and row["released_at"] <= self._course_now:
            return row
        # Calling work on paper handed in would tell that its mark is not zero.
        return None if row["inferred"] else _blank(row, "graded_at", "released_at", "score")

    def _answer(self, row: Row) -> Row:
        shown = row["version_id"] in self._in_practice and not self._in_exam
        return row if shown else _blank(row, "version_id", "response", "score")

    def _question(self, row: Row) -> Row:
        """Its text is not given once it has left practice."""
        if "version_id" in row:
            return row if row["version_id"] in self._in_practice else _blank(row, "version_id")
        return row if row["question_id"] in self._questions else _blank(row, "question_id")

    def _attempt(self, row: Row) -> Row:
        shown = row["quiz_id"] in self._released and self._released[row["quiz_id"]].score
        return row if shown else _blank(row, "marks")

    def _attempt_question(self, row: Row) -> Row:
        """`response` numbers the options as the author did, which can give the answer away."""
        attempt = self._attempts.get(row["attempt_id"])
        shown = (
            attempt is not None
            and attempt.closed_at
            and not self._in_exam
            and self._released[attempt.quiz_id].answers
            and (attempt.mode is Mode.EXAM or row["version_id"] in self._in_practice)
        )
        return row if shown else _blank(row, "version_id", "response", "score")


def _follow_up(row: Row) -> Row | None:
    own = row["action"] is Action.CORRECTION
    return _only(row, "course_id", "made_at", "text", "settled_at") if own else None


def _message(row: Row) -> Row | None:
    sent = row["delivery"] is Delivery.SENT
    return _only(row, "course_id", "sender_id", "attempted_at") if sent else None


def _only(row: Row, *columns: str) -> Row:
    return {column: row[column] for column in columns}


def _without(row: Row, hidden: str) -> Row:
    return {column: value for column, value in row.items() if column != hidden}


def _blank(row: Row, *columns: str) -> Row:
    return row | dict.fromkeys(columns)
