"""Putting questions into a bank, each under a key that finds it again."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum, auto
from typing import Any

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from courselight.errors import InputError
from courselight.i18n import _
from courselight.practice.markdown import to_line, to_plain
from courselight.practice.questions.content import Content, read_content, stored_form, texts_of
from courselight.practice.questions.details import Details
from courselight.practice.questions.pictures import Picture
from courselight.services.courses.locking import lock_course
from courselight.services.questions.bank import in_bank, new_key
from courselight.services.questions.images import store_pictures
from courselight.services.site import Site
from courselight.store.batches import batches
from courselight.store.tables.questions import IS_CURRENT_VERSION, Question, QuestionVersion, Topic
from courselight.text import cleaned

LONGEST_KEY = LONGEST_TITLE = 255
_EXCERPT_LENGTH = 200
_KEYS_PER_QUERY = 2000


@dataclass(frozen=True)
class Entry:
    topic: str  # its title. A topic that the course lacks is made.
    content: Content
    details: Details = field(default_factory=Details)
    key: str = field(default_factory=new_key)


class Change(Enum):
    ADDED = auto()
    REVISED = auto()  # it has a new version
    REFILED = auto()  # only its topic or details changed, or it was brought back from removal
    NONE = auto()


@dataclass(frozen=True)
class Saved:
    id: int
    change: Change


def save_questions(
    site: Site, course_id: int, entries: Iterable[Entry], pictures: Iterable[Picture] = ()
) -> list[Saved]:
    """Add the entries whose keys are new and update the others: all of them, or none.

    Sessions that start from now on ask the new versions. Those under way keep theirs.
    """
    prepared = [PreparedEntry.of(entry) for entry in entries]  # slow, so before the bank is locked
    with site.database.write() as session:
        lock_course(session, course_id)
        store_pictures(session, course_id, pictures)
        return save_prepared(session, course_id, prepared, site.now())


def add_questions(
    site: Site,
    course_id: int,
    topic: str,
    contents: Iterable[Content],
    pictures: Iterable[Picture] = (),
) -> list[int]:
    """Add to the topic of this title, which is made even for no questions. Returns their ids."""
    with site.database.write() as session:
        lock_course(session, course_id)
        _topic_ids(session, course_id, [tidy_title(topic)])
    entries = (Entry(topic, content) for content in contents)
    return [saved.id for saved in save_questions(site, course_id, entries, pictures)]


def read_entries(session: Session, course_id: int, *only: ColumnElement[bool]) -> list[Entry]:
    """The bank as it stands, topic by topic."""
    rows = session.execute(
        select(Question, Topic.title, QuestionVersion.content)
        .join(Topic, Topic.id == Question.topic_id)
        .join(QuestionVersion, IS_CURRENT_VERSION)
        .where(in_bank(course_id), *only)
        .order_by(Topic.id, Question.id)
    )
    return [
        Entry(title, read_content(content), details_of(question), question.key)
        for question, title, content in rows
    ]


def details_of(question: Question) -> Details:
    return Details.model_validate(question, from_attributes=True)


def tidy_title(title: str) -> str:
    title = " ".join(cleaned(title).split())
    if not 0 < len(title) <= LONGEST_TITLE:
        raise InputError(_("A topic needs a title of at most %d characters.") % LONGEST_TITLE)
    return title


@dataclass(frozen=True)
class PreparedEntry:
    """An entry as its columns."""

    key: str
    topic: str
    content: dict[str, Any]
    columns: dict[str, Any]

    @classmethod
    def of(cls, entry: Entry) -> "PreparedEntry":
        if not 0 < len(entry.key) <= LONGEST_KEY or "\0" in entry.key:
            raise InputError(_("A question's key needs 1 to %d characters.") % LONGEST_KEY)
        columns = entry.details.model_dump(mode="json", include=entry.details.model_fields_set)
        columns |= {
            "type": entry.content.type,
            "excerpt": to_line(entry.content.stem)[:_EXCERPT_LENGTH],
            "words": " ".join(map(to_plain, texts_of(entry.content))).casefold(),
        }
        if "name" in columns:
            name = cleaned(columns["name"])
            columns |= {"name": name, "folded_name": name.casefold()}
        return cls(entry.key, tidy_title(entry.topic), stored_form(entry.content), columns)


def save_prepared(
    session: Session, course_id: int, entries: Sequence[PreparedEntry], now: datetime
) -> list[Saved]:
    """Call under `lock_course`."""
    keys = Counter(entry.key for entry in entries)
    if repeated := [key for key, count in keys.items() if count > 1]:
        raise InputError(_("Two questions have the key “%s”.") % repeated[0])
    topics = _topic_ids(session, course_id, (entry.topic for entry in entries))
    present = _current(session, course_id, list(keys))
    changes: list[tuple[Question, Change]] = []
    for entry in entries:
        columns = entry.columns | {"topic_id": topics[entry.topic], "removed_at": None}
        if entry.key in present:
            question, content = present[entry.key]
            change = _update(question, columns, revised=content != entry.content)
        else:
            question = Question(course_id=course_id, key=entry.key, version=1, **columns)
            change = Change.ADDED
        if change in (Change.ADDED, Change.REVISED):
            session.add(
                QuestionVersion(
                    question=question,
                    number=question.version,
                    content=entry.content,
                    created_at=now,
                )
            )
        changes.append((question, change))
    session.flush()
    return [Saved(question.id, change) for question, change in changes]


def _update(question: Question, columns: dict[str, Any], *, revised: bool) -> Change:
    changed = {name: value for name, value in columns.items() if getattr(question, name) != value}
    for name, value in changed.items():
        setattr(question, name, value)
    if revised:
        question.version += 1
        return Change.REVISED
    return Change.REFILED if changed else Change.NONE


def _current(
    session: Session, course_id: int, keys: list[str]
) -> dict[str, tuple[Question, dict[str, Any]]]:
    current = (
        select(Question, QuestionVersion.content)
        .join(QuestionVersion, IS_CURRENT_VERSION)
        .where(Question.course_id == course_id)
    )
    return {
        question.key: (question, content)
        for some in batches(keys, _KEYS_PER_QUERY)
        for question, content in session.execute(current.where(Question.key.in_(some)))
    }


def _topic_ids(session: Session, course_id: int, titles: Iterable[str]) -> dict[str, int]:
    topics = {
        one.title: one for one in session.scalars(select(Topic).filter_by(course_id=course_id))
    }
    for title in titles:
        if title not in topics:
            topics[title] = Topic(course_id=course_id, key=new_key(), title=title)
            session.add(topics[title])
    session.flush()
    return {title: topic.id for title, topic in topics.items()}
