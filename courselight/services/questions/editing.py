"""Opening one question, saving it, and looking back at its versions."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import select

from courselight.errors import InputError, NotFoundError
from courselight.i18n import _
from courselight.practice.questions.content import read_content
from courselight.practice.questions.pictures import Picture, read_picture
from courselight.services.access import Permission, Viewer
from courselight.services.courses.locking import lock_course
from courselight.services.questions.images import store_pictures
from courselight.services.questions.saving import (
    Change,
    Entry,
    PreparedEntry,
    Saved,
    details_of,
    save_prepared,
)
from courselight.services.site import Site
from courselight.store.tables.activity import Item
from courselight.store.tables.questions import Question, QuestionVersion, Topic


class OvertakenError(InputError):
    """Someone saved another version while this one was being written."""

    def __init__(self, version: int) -> None:
        super().__init__(
            _(
                "Someone has changed this question since you opened it. If you save again, "
                "yours becomes the current version and theirs stays in the history."
            )
        )
        self.version = version


@dataclass(frozen=True)
class Opened:
    id: int
    entry: Entry
    version: int  # the one that `entry` holds
    versions: dict[int, datetime]  # when each was saved, newest first
    removed: bool


def open_question(
    site: Site, viewer: Viewer, question_id: int, version: int | None = None
) -> Opened:
    viewer.require(Permission.EDIT_QUESTIONS)
    with site.database.read() as session:
        row = session.execute(
            select(Question, Topic.title, QuestionVersion)
            .join(Topic, Topic.id == Question.topic_id)
            .join(QuestionVersion, QuestionVersion.question_id == Question.id)
            .where(Question.course_id == viewer.course.id, Question.id == question_id)
            .where(QuestionVersion.number == (version or Question.version))
        ).first()
        if row is None:
            raise NotFoundError(_("There is no such question in this course."))
        versions = session.execute(
            select(QuestionVersion.number, QuestionVersion.created_at)
            .filter_by(question_id=question_id)
            .order_by(QuestionVersion.number.desc())
        ).all()
    question, topic, shown = row
    entry = Entry(topic, read_content(shown.content), details_of(question), question.key)
    return Opened(question.id, entry, shown.number, dict(versions), bool(question.removed_at))


def save_edit(site: Site, viewer: Viewer, entry: Entry, based_on: int) -> Saved:
    """`based_on` is the version that the author began with, or 0. Saving twice is saving once."""
    viewer.require(Permission.EDIT_QUESTIONS)
    prepared = PreparedEntry.of(entry)
    with site.database.write() as session:
        lock_course(session, viewer.course.id)
        [saved] = save_prepared(session, viewer.course.id, [prepared], site.now())
        version = session.get_one(Question, saved.id).version
        if saved.change is Change.REVISED and version != based_on + 1:
            raise OvertakenError(version - 1)
        return saved


def restore_version(site: Site, viewer: Viewer, question_id: int, version: int) -> None:
    """As a new version, since students' answers refer to those in between."""
    earlier = open_question(site, viewer, question_id, version)
    save_edit(site, viewer, earlier.entry, based_on=max(earlier.versions))


def add_image(site: Site, viewer: Viewer, data: bytes) -> Picture:
    viewer.require(Permission.EDIT_QUESTIONS)
    picture = read_picture(data)
    with site.database.write() as session:
        store_pictures(session, viewer.course.id, [picture])
    return picture


def linkable_items(site: Site, viewer: Viewer) -> dict[str, str]:
    """The titles of the course's items in the LMS, by id, in the order of the course."""
    viewer.require(Permission.EDIT_QUESTIONS)
    items = select(Item.item, Item.title).filter_by(course_id=viewer.course.id)
    with site.database.read() as session:
        rows = session.execute(items.order_by(Item.position, Item.title))
        return {item: title for item, title in rows if title}
