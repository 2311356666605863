"""What a link in the LMS can lead to: `KIND` or `KIND/KEY`, with a key that copies keep."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy.orm import Session

from courselight.i18n import N_, _
from courselight.services.access import Viewer
from courselight.services.features import Feature
from courselight.services.practice.settings import practice_settings
from courselight.services.questions.bank import list_topics
from courselight.services.quizzes.catalogue import list_quizzes, sees_unreleased
from courselight.services.quizzes.disclosure import is_anonymous_under
from courselight.store.tables.quizzes import Quiz

HOME = "home"
PRACTICE = "practice"
QUIZ = "quiz"

PRACTICE_RULE = N_(
    "Your grade is the share of these questions that you have answered correctly at least once. "
    "A wrong answer costs nothing."
)
EXERCISE_RULE = N_("Your grade is the score of your best finished run. Repeat it as you like.")
EXAM_RULE = N_(
    "Your grade is the score of your best attempt. It reaches the gradebook once scores are "
    "released."
)


@dataclass(frozen=True)
class LinkChoice:
    target: str
    title: str
    grading_rule: str | None = None  # None where there is nothing to grade


def link_choices(session: Session, viewer: Viewer, now: datetime) -> list[LinkChoice]:
    """Nothing anonymous can be graded, as the gradebook would put names to it.

    An LMS administrator may add links without being staff, and gets no unreleased topic.
    """
    choices = [LinkChoice(HOME, "Courselight")]
    if Feature.PRACTICE not in viewer.features:
        return choices
    settings = practice_settings(session, viewer.course.id)
    rule = None if settings.anonymous else _(PRACTICE_RULE)
    choices.append(LinkChoice(PRACTICE, _("Practice: all topics"), rule))
    choices += [
        LinkChoice(f"{PRACTICE}/{topic.key}", _("Practice: %s") % topic.title, rule)
        for topic in list_topics(session, viewer.course.id)
        if sees_unreleased(viewer) or topic.released_at is None or topic.released_at <= now
    ]
    return choices + [
        LinkChoice(
            quiz_target(quiz),
            (_("Exam: %s") if quiz.is_exam else _("Exercise: %s")) % quiz.title,
            None if is_anonymous_under(settings, quiz) else quiz_rule(quiz),
        )
        for quiz in list_quizzes(session, viewer)
    ]


def quiz_target(quiz: Quiz) -> str:
    return f"{QUIZ}/{quiz.key}"


def quiz_rule(quiz: Quiz) -> str:
    return _(EXAM_RULE if quiz.is_exam else EXERCISE_RULE)


def split_target(target: str) -> tuple[str, str | None]:
    kind, _slash, key = target.partition("/")
    return kind, key or None
