"""Finding questions in a bank, and filing many at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, and_, select, update

from courselight.errors import InputError
from courselight.i18n import _
from courselight.services.access import Permission, Viewer
from courselight.services.courses.locking import lock_course
from courselight.services.paging import Paged, page_of_query
from courselight.services.questions.bank import in_bank
from courselight.services.questions.topics import find_topic
from courselight.services.site import Site
from courselight.store.tables.questions import Question, Topic

_MOST_WORDS = 10


class State(StrEnum):
    PUBLISHED = "published"
    DRAFT = "draft"
    EXAM_ONLY = "exam_only"
    REMOVED = "removed"


class Action(StrEnum):
    PUBLISH = "publish"
    MAKE_DRAFT = "make_draft"
    KEEP_FOR_EXAMS = "keep_for_exams"
    ALLOW_IN_PRACTICE = "allow_in_practice"
    MOVE = "move"
    REMOVE = "remove"
    RESTORE = "restore"


@dataclass(frozen=True)
class Search:
    words: str = ""
    topic: str = ""  # its key
    type: str = ""
    state: str = ""


@dataclass(frozen=True)
class Listed:
    id: int
    name: str
    excerpt: str
    type: str
    draft: bool
    exam_only: bool
    topic: str
    unreleased: bool | None


def find_questions(site: Site, viewer: Viewer, search: Search, page: int = 1) -> Paged[Listed]:
    """Topic by topic, in the order in which they were added."""
    viewer.require(Permission.EDIT_QUESTIONS)
    listed = (
        select(Question.id, Question.name, Question.excerpt, Question.type)
        .add_columns(Question.draft, Question.exam_only)
        .add_columns(Topic.title, Topic.released_at > site.now())
        .join_from(Question, Topic)
        .where(_matching(viewer.course.id, search))
        .order_by(Question.topic_id, Question.id)
    )
    with site.database.read() as session:
        return page_of_query(session, listed, page, Listed)


def file_questions(
    site: Site, viewer: Viewer, which: Sequence[int] | Search, action: Action, topic_key: str = ""
) -> int:
    """Returns how many there were. A removed question keeps its answers, and can be restored."""
    viewer.require(Permission.EDIT_QUESTIONS)
    course_id = viewer.course.id
    if isinstance(which, Search):
        wanted = _matching(course_id, which)
    elif which:
        wanted = and_(Question.course_id == course_id, Question.id.in_(which))
    else:
        raise InputError(_("Select at least one question."))
    changes: dict[Action, dict[str, Any]] = {
        Action.PUBLISH: {"draft": False},
        Action.MAKE_DRAFT: {"draft": True},
        Action.KEEP_FOR_EXAMS: {"exam_only": True},
        Action.ALLOW_IN_PRACTICE: {"exam_only": False},
        Action.REMOVE: {"removed_at": site.now()},
        Action.RESTORE: {"removed_at": None},
    }
    with site.database.write() as session:
        lock_course(session, course_id)
        if action is Action.MOVE:
            changes[action] = {"topic_id": find_topic(session, course_id, topic_key).id}
        return (
            session.connection()
            .execute(update(Question).where(wanted).values(changes[action]))
            .rowcount
        )


def _matching(course_id: int, search: Search) -> ColumnElement[bool]:
    states: dict[str, ColumnElement[bool]] = {
        State.PUBLISHED: in_bank(course_id) & ~Question.draft,
        State.DRAFT: in_bank(course_id) & Question.draft,
        State.EXAM_ONLY: in_bank(course_id) & Question.exam_only,
        State.REMOVED: (Question.course_id == course_id) & Question.removed_at.is_not(None),
    }
    conditions = [states.get(search.state, in_bank(course_id))]
    if search.topic:
        topic = select(Topic.id).filter_by(course_id=course_id, key=search.topic)
        conditions.append(Question.topic_id.in_(topic.correlate(None)))
    if search.type:
        conditions.append(Question.type == search.type)
    conditions += [
        Question.words.contains(word, autoescape=True)
        | Question.folded_name.contains(word, autoescape=True)
        for word in search.words[:200].casefold().split()[:_MOST_WORDS]
    ]
    return and_(*conditions)
