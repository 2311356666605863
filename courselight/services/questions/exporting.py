"""A course's bank as Moodle XML."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

from sqlalchemy import Text, cast, select

from courselight.adapters.questions.moodle.xml_export import write_moodle_xml
from courselight.adapters.questions.moodle.xml_obstacles import difference, obstacle
from courselight.adapters.questions.question_file import FileQuestion
from courselight.errors import NotFoundError
from courselight.i18n import _
from courselight.practice.markdown import to_line
from courselight.practice.questions.content import Content, parse_content
from courselight.practice.questions.pictures import Picture
from courselight.services.access import Permission, Viewer
from courselight.services.questions.bank import TopicListing, in_bank, list_topics
from courselight.services.questions.saving import read_entries
from courselight.services.site import Site
from courselight.store.batches import batches
from courselight.store.tables.images import Image
from courselight.store.tables.questions import IS_CURRENT_VERSION, Question, QuestionVersion, Topic

_LONGEST_NAME = 80
_AT_ONCE = 500
_PICTURES_KEPT = 4  # neighbours often share one


@dataclass(frozen=True)
class ExportPreview:
    topics: list[TopicListing]
    left_out: dict[str, list[str]]  # questions' names, by reason
    different: dict[str, list[str]]


def preview_export(site: Site, viewer: Viewer) -> ExportPreview:
    viewer.require(Permission.EDIT_QUESTIONS)
    bank = (
        select(Question.name, cast(QuestionVersion.content, Text))
        .join(QuestionVersion, IS_CURRENT_VERSION)
        .where(in_bank(viewer.course.id))
        .order_by(Question.topic_id, Question.id)
    )
    with site.database.read() as session:
        topics = [one for one in list_topics(session, viewer.course.id) if one.question_count]
        preview = ExportPreview(topics, defaultdict(list), defaultdict(list))
        for name, stored in session.connection().execute(
            bank.execution_options(yield_per=_AT_ONCE)
        ):
            content = parse_content(stored)
            if reason := obstacle(content):
                preview.left_out[reason].append(name or _beginning(content))
            elif reason := difference(content):
                preview.different[reason].append(name or _beginning(content))
    return preview


def export_questions(site: Site, viewer: Viewer, topic_key: str = "") -> Iterator[bytes]:
    """One topic, or all."""
    viewer.require(Permission.EDIT_QUESTIONS)
    course_id = viewer.course.id
    wanted = select(Question.id).where(in_bank(course_id)).order_by(Question.topic_id, Question.id)
    with site.database.read() as session:
        if topic_key:
            topic_id = session.scalar(
                select(Topic.id).filter_by(course_id=course_id, key=topic_key)
            )
            if topic_id is None:
                raise NotFoundError(_("There is no such topic in this course."))
            wanted = wanted.filter_by(topic_id=topic_id)
        ids = session.scalars(wanted).all()
    pictures = lru_cache(_PICTURES_KEPT)(partial(_picture, site, course_id))
    return write_moodle_xml(_questions(site, course_id, ids), pictures)


def _questions(site: Site, course_id: int, ids: Sequence[int]) -> Iterator[FileQuestion]:
    """Some at a time, so that a large bank takes no more memory than a small one."""
    for batch in batches(ids, _AT_ONCE):
        with site.database.read() as session:
            some = read_entries(session, course_id, Question.id.in_(batch))
        yield from (FileQuestion(one.content, one.details, one.topic, key=one.key) for one in some)


def _beginning(content: Content) -> str:
    return to_line(content.stem)[:_LONGEST_NAME]


def _picture(site: Site, course_id: int, name: str) -> Picture | None:
    with site.database.read() as session:
        image = session.scalar(select(Image).filter_by(course_id=course_id, name=name))
    return Picture(image.data, image.media_type, image.width, image.height) if image else None
