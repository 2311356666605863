"""Something to do next: for each of the model's reasons, or for the student to choose from."""

from dataclasses import dataclass

from courselight.i18n import N_, _, ngettext
from courselight.services.knowledge.path import PathBasis, PathItem
from courselight.services.practice.overview import Standing as Topic
from courselight.services.warnings.coursework import Work
from courselight.services.warnings.progress import Progress
from courselight.services.warnings.standings import Reason

_WEAK_MARK = 50
_MOST_ITEMS = 2

# Where the course has no item or topic to offer.
_TALK = N_("Talk about what is getting in the way")
_ADVICE = {
    "late_work": N_("Agree on a plan for the next deadline"),
    "low_marks": N_("Go through the feedback on their last piece of work"),
    "no_discussion": N_("Post one question in a discussion"),
    "no_quizzes": N_("Try the latest quiz"),
    "unopened_items": N_("Start with this week's material"),
    "few_days": N_("Set two fixed times a week for the course"),
}


@dataclass(frozen=True)
class Step:
    text: str
    why: str | None = None
    url: str | None = None  # in the LMS
    topic_key: str | None = None


def steps_for_student(progress: Progress) -> list[Step]:
    steps = [_hand_in(progress.missing)] if progress.missing else []
    steps += map(_open, progress.unopened[:_MOST_ITEMS])
    weak = [each for each in progress.work if each.score is not None and each.score < _WEAK_MARK]
    if weak:
        why = _("Working through it again, with any feedback, helps with the next one.")
        steps.append(Step(_("Go back over “%s”") % weak[-1].title, why))
    return steps + [_practise(topic) for topic in progress.topics_by_need[:1]]


def steps_for_reasons(reasons: list[Reason], progress: Progress) -> list[Step]:
    """One for each reason, and no item or topic twice."""
    items, topics = list(progress.unopened), progress.topics_by_need

    def item(*kinds: str) -> Step | None:
        for each in items:
            if not kinds or any(kind in (each.kind or "").lower() for kind in kinds):
                items.remove(each)
                return _open(each)
        return None

    def topic() -> Step | None:
        return _practise(topics.pop(0)) if topics else None

    def step(code: str) -> Step | None:
        if code == "missing_work" and progress.missing:
            return _hand_in(progress.missing)
        if code in ("missing_work", "late_work"):
            return None
        if code == "no_discussion":
            return item("forum", "discussion")
        if code in ("low_marks", "no_quizzes"):
            return topic() or item("quiz")
        return item() or topic()

    codes = (reason["code"] for reason in reasons)
    return [step(code) or Step(_(_ADVICE.get(code, _TALK))) for code in codes]


def _hand_in(missing: list[Work]) -> Step:
    why = _("Its date has passed, so this may need an extension.")
    return Step(_("Hand in “%s”") % missing[-1].title, why)


def _open(item: PathItem) -> Step:
    why = (
        _("Most who passed this course had opened it by now.")
        if item.basis is PathBasis.PASSED
        else _("Most of the class has opened it.")
    )
    return Step(_("Open “%s”") % item.title, why, url=item.url)


def _practise(topic: Topic) -> Step:
    if topic.missed:
        why = ngettext(
            "%d question is worth another try.", "%d questions are worth another try.", topic.missed
        )
    else:
        why = ngettext("%d question is ready.", "%d questions are ready.", topic.ready)
    text = _("Practise “%s”") % topic.title
    return Step(text, why % (topic.missed or topic.ready), topic_key=topic.key)
