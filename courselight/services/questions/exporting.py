"""A course's bank as Moodle XML."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from sqlalchemy import select

from courselight.adapters.questions.moodle.xml_export import write_moodle_xml
from courselight.adapters.questions.moodle.xml_obstacles import difference, obstacle
from courselight.adapters.questions.reading import FileQuestion
from courselight.errors import NotFoundError
from courselight.i18n import _
from courselight.practice.markdown import to_plain
from courselight.practice.questions.pictures import Picture
from courselight.services.access import Permission, Viewer
from courselight.services.questions.bank import TopicListing, list_topics
from courselight.services.questions.saving import Entry, read_entries
from courselight.services.site import Site
from courselight.store.tables.images import Image

_LONGEST_NAME = 80


@dataclass(frozen=True)
class ExportPreview:
    topics: list[TopicListing]
    left_out: dict[str, list[str]]  # questions' names, by reason
    different: dict[str, list[str]]


def preview_export(site: Site, viewer: Viewer) -> ExportPreview:
    topics, entries = _bank(site, viewer)
    preview = ExportPreview(
        [topic for topic in topics if topic.question_count], defaultdict(list), defaultdict(list)
    )
    for entry in entries:
        if reason := obstacle(entry.content):
            preview.left_out[reason].append(_name(entry))
        elif reason := difference(entry.content):
            preview.different[reason].append(_name(entry))
    return preview


def export_questions(site: Site, viewer: Viewer, topic_key: str = "") -> Iterator[bytes]:
    """One topic, or all."""
    topics, entries = _bank(site, viewer)
    titles = {topic.title for topic in topics if topic_key in ("", topic.key)}
    if topic_key and not titles:
        raise NotFoundError(_("There is no such topic in this course."))
    questions = (
        FileQuestion(entry.content, entry.details, entry.topic, key=entry.key)
        for entry in entries
        if entry.topic in titles
    )
    return write_moodle_xml(questions, partial(_picture, site, viewer.course.id))


def _bank(site: Site, viewer: Viewer) -> tuple[list[TopicListing], list[Entry]]:
    viewer.require(Permission.EDIT_QUESTIONS)
    with site.database.read() as session:
        return list_topics(session, viewer.course.id), read_entries(session, viewer.course.id)


def _name(entry: Entry) -> str:
    return entry.details.name or to_plain(entry.content.stem)[:_LONGEST_NAME]


def _picture(site: Site, course_id: int, name: str) -> Picture | None:
    with site.database.read() as session:
        image = session.scalar(select(Image).filter_by(course_id=course_id, name=name))
    return Picture(image.data, image.media_type, image.width, image.height) if image else None
