"""What a link in the LMS can lead to: `KIND` or `KIND/KEY`, with a key that copies keep."""

from dataclasses import dataclass

from sqlalchemy.orm import Session

from courselight.i18n import N_, _
from courselight.services.access import Viewer
from courselight.services.features import Feature
from courselight.services.questions.bank import list_topics

HOME = "home"
PRACTICE = "practice"

PRACTICE_RULE = N_(
    "Your grade is the share of these questions that you have answered correctly at least once. "
    "A wrong answer costs nothing."
)


@dataclass(frozen=True)
class LinkChoice:
    target: str
    title: str
    grading_rule: str | None = None  # None where there is nothing to grade


def link_choices(session: Session, viewer: Viewer) -> list[LinkChoice]:
    choices = [LinkChoice(HOME, "Courselight")]
    if Feature.PRACTICE in viewer.features:
        rule = _(PRACTICE_RULE)
        choices.append(LinkChoice(PRACTICE, _("Practice: all topics"), rule))
        choices += [
            LinkChoice(f"{PRACTICE}/{topic.key}", _("Practice: %s") % topic.title, rule)
            for topic in list_topics(session, viewer.course.id)
        ]
    return choices


def split_target(target: str) -> tuple[str, str | None]:
    kind, _slash, key = target.partition("/")
    return kind, key or None
