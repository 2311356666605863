"""Working through an exercise or a competition round: each answer is final and marked at once."""

from dataclasses import dataclass

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from courselight.errors import NotFoundError
from courselight.i18n import _
from courselight.practice.questions.base import Fields
from courselight.services.access import Viewer
from courselight.services.quizzes.attempts import Item, item_at, own_attempt, withdrawn
from courselight.services.quizzes.closing import close
from courselight.services.quizzes.learning import learn_from
from courselight.services.quizzes.presenting import Posed, Reviewed, posed, reviewed
from courselight.services.site import Site
from courselight.store.tables.quizzes import Attempt, AttemptQuestion


@dataclass(frozen=True)
class Turn:
    attempt: Attempt
    marked: Reviewed | None
    waiting: Posed | None  # the first question without an answer


def show_turn(site: Site, viewer: Viewer, attempt_id: int, position: int | None = None) -> Turn:
    """With `position`, also the feedback on that question if it has been answered."""
    with site.database.read() as session:
        attempt = _marked_at_once(own_attempt(site, session, viewer, attempt_id))
        item = _item_on_offer(site, session, attempt, position) if position else None
        following = _first_unanswered(site, session, attempt)
        waiting = posed(item_at(session, attempt, following)) if following else None
    if item is None or item.row.score is None:
        return Turn(attempt, None, waiting)
    return Turn(attempt, reviewed(site, attempt.course_id, item), waiting)


def check_answer(site: Site, viewer: Viewer, attempt_id: int, position: int, sent: Fields) -> Turn:
    """Only the first answer is kept. A repeat gets the first one's feedback."""
    with site.database.write() as session:
        attempt = _marked_at_once(own_attempt(site, session, viewer, attempt_id, lock=True))
        item = _item_on_offer(site, session, attempt, position)
        if item.row.score is None:
            item.row.response = {} if "pass" in sent else item.showing.read(sent)
            item.row.score = item.showing.content.mark(item.row.response)
            learn_from(site, session, viewer, [item])
            if _first_unanswered(site, session, attempt) is None:
                close(session, attempt, site.now())
    return show_turn(site, viewer, attempt_id, position)


def close_if_spent(site: Site, viewer: Viewer, attempt_id: int) -> None:
    """Ends a run whose remaining questions have all been withdrawn."""
    with site.database.read() as session:
        attempt = own_attempt(site, session, viewer, attempt_id)
        running = attempt.mode.marks_at_once and attempt.closed_at is None
        if not running or _first_unanswered(site, session, attempt):
            return
    with site.database.write() as session:
        close(session, own_attempt(site, session, viewer, attempt_id, lock=True), site.now())


def _item_on_offer(site: Site, session: Session, attempt: Attempt, position: int) -> Item:
    if position in withdrawn(session, attempt, site.now()):
        raise NotFoundError(_("This question has been withdrawn. Reload the page to go on."))
    return item_at(session, attempt, position)


def _first_unanswered(site: Site, session: Session, attempt: Attempt) -> int | None:
    first = select(func.min(AttemptQuestion.position)).filter_by(attempt_id=attempt.id, score=None)
    passed_over = withdrawn(session, attempt, site.now())
    return session.scalar(first.where(AttemptQuestion.position.not_in(passed_over)))


def _marked_at_once(attempt: Attempt) -> Attempt:
    if not attempt.mode.marks_at_once:
        raise NotFoundError(_("There is no such attempt among yours."))
    return attempt
