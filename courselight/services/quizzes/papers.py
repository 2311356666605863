"""Sitting an exam or self-test: answers are saved as given, and can change until hand-in."""

from dataclasses import dataclass
from datetime import datetime

from courselight.errors import InputError, LastingError, NotFoundError
from courselight.i18n import _
from courselight.practice.questions.base import MOST_PARTS, Fields
from courselight.practice.quizzes.modes import Mode
from courselight.practice.quizzes.terms import is_over
from courselight.services.access import Viewer
from courselight.services.quizzes.attempts import item_at, items_of, own_attempt
from courselight.services.quizzes.closing import close
from courselight.services.quizzes.learning import learn_from
from courselight.services.quizzes.presenting import Posed, posed
from courselight.services.site import Site
from courselight.store.tables.quizzes import Attempt
from courselight.text import cleaned

_MOST_FIELDS = 2 * MOST_PARTS
_LONGEST_ANSWER = 120_000  # characters in all: the most gaps, each filled to its limit


class ClosedError(LastingError):
    """The attempt takes no more answers."""


@dataclass(frozen=True)
class Saved:
    """What the server now holds, which is newer than what was sent if another window wrote it."""

    fields: Fields
    stamp: int
    answered: bool
    advice: str
    deadline: datetime | None


def paper_questions(site: Site, attempt: Attempt) -> list[Posed]:
    with site.database.read() as session:
        return [posed(item) for item in items_of(session, attempt)]


def save_answer(
    site: Site,
    viewer: Viewer,
    attempt_id: int,
    position: int,
    sent: Fields,
    stamp: int | None = None,
) -> Saved:
    """Safe to repeat and to reorder: the latest `stamp` wins. None means a change made now."""
    fields, now = _filled(sent), site.now()  # time spent waiting for the lock is not the student's
    with site.database.write() as session:
        attempt = _paper(own_attempt(site, session, viewer, attempt_id, lock=True))
        if attempt.closed_at or is_over(attempt.deadline, now):
            raise ClosedError(_("This attempt has ended, so that last change was not saved."))
        item = item_at(session, attempt, position)
        row = item.row
        stamp = stamp or max(row.stamp + 1, milliseconds(now))
        if stamp > row.stamp:
            row.fields, row.stamp = fields, stamp
        row.response, advice = item.showing.read_draft(row.fields)
        return Saved(row.fields, row.stamp, bool(row.response), advice, attempt.deadline)


def hand_in(site: Site, viewer: Viewer, attempt_id: int) -> None:
    with site.database.write() as session:
        attempt = _paper(own_attempt(site, session, viewer, attempt_id, lock=True))
        if attempt.closed_at is None:
            items = close(session, attempt, site.now())
            # An exam's answers stay out of practice, whose every page would hint at their marks.
            if attempt.mode is Mode.SELF_TEST:
                learn_from(site, session, viewer, [item for item in items if item.row.response])


def milliseconds(moment: datetime) -> int:
    return round(moment.timestamp() * 1000)


def _paper(attempt: Attempt) -> Attempt:
    if attempt.mode.marks_at_once:
        raise NotFoundError(_("There is no such attempt among yours."))
    return attempt


def _filled(sent: Fields) -> dict[str, list[str]]:
    size = sum(len(name) + len(text) for name, texts in sent.items() for text in texts)
    if len(sent) > _MOST_FIELDS or size > _LONGEST_ANSWER:
        raise InputError(_("That answer is too long to save."))
    texts = {name: [cleaned(text) for text in sent[name]] for name in sent}
    return {name: given for name, given in texts.items() if any(given) and name.isalnum()}
