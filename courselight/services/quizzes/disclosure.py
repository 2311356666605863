"""What students may see of their results, and whether staff may see whose they are."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy.orm import Session

from courselight.practice.quizzes.terms import is_over
from courselight.services.practice.settings import PracticeSettings, practice_settings
from courselight.store.tables.quizzes import Quiz


@dataclass(frozen=True)
class Released:
    score: bool
    answers: bool


EVERYTHING = Released(score=True, answers=True)


def released(quiz: Quiz, now: datetime) -> Released:
    """Pages and the gradebook both ask this. Marked answers would tell the score, so they wait."""
    if not quiz.is_exam:
        return EVERYTHING
    state = {
        "closed_for_all": is_over(quiz.last_close_at, now),
        "released_by_hand": quiz.released_by_hand,
    }
    score = quiz.published and quiz.score_release.allows(**state)
    return Released(score, score and quiz.answer_release.allows(**state))


def is_anonymous(session: Session, quiz: Quiz) -> bool:
    return is_anonymous_under(practice_settings(session, quiz.course_id), quiz)


def is_anonymous_under(settings: PracticeSettings, quiz: Quiz) -> bool:
    return settings.anonymous and not quiz.named
