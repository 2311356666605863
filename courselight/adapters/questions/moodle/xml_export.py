"""A bank as a Moodle XML file, written one question at a time."""

from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from html import escape

from lxml import etree
from pydantic import ValidationError

from courselight.adapters.questions.moodle.rules import TOPIC_LEVELS
from courselight.adapters.questions.moodle.tags import KEY_PREFIX, tags_for
from courselight.adapters.questions.moodle.xml_fields import FILE_BASE
from courselight.adapters.questions.moodle.xml_obstacles import obstacle
from courselight.adapters.questions.moodle.xml_reading import list_moodle_xml
from courselight.adapters.questions.moodle.xml_writing import add_text, add_values, question_element
from courselight.adapters.questions.question_file import FileQuestion
from courselight.adapters.questions.safe_xml import Element
from courselight.adapters.questions.wording import Extras
from courselight.errors import InputError
from courselight.practice.markdown import IMAGE_NAME, to_plain
from courselight.practice.questions.content import Content
from courselight.practice.questions.details import Details
from courselight.practice.questions.pictures import Picture

Pictures = Callable[[str], Picture | None]  # by name

_LONGEST_NAME = 80


def write_moodle_xml(questions: Iterable[FileQuestion], pictures: Pictures) -> Iterator[bytes]:
    yield b'<?xml version="1.0" encoding="UTF-8"?>\n<quiz>\n'
    topic = None
    for question in questions:
        if question.topic != topic:
            topic = question.topic
            yield _written(_category(topic))
        name = question.details.name or to_plain(question.content.stem)[:_LONGEST_NAME] or "?"
        if reason := obstacle(question.content):
            remark = escape(f"{name}: {reason}").replace("-", "\N{HYPHEN}")
            yield f"<!-- {''.join(filter(str.isprintable, remark))} -->\n".encode()
        else:
            yield _written(_question(question, name, pictures))
    yield b"</quiz>\n"


def is_export_of(imported: Content, original: Content, pictures: Pictures) -> bool:
    """Whether they differ only by the journey, on which Markdown becomes HTML."""
    question = FileQuestion(original, Details(), topic="")
    (listed,) = list_moodle_xml(_question(question, "", pictures))
    try:
        return listed.read(Extras({})) == imported
    except (InputError, ValidationError):
        return False


def _category(topic: str) -> Element:
    levels = (level.replace("/", "//") for level in topic.split(TOPIC_LEVELS))
    element = etree.Element("question", type="category")
    add_text(element, "category", "/".join(["$course$", "top", *levels]))
    return element


def _question(question: FileQuestion, name: str, pictures: Pictures) -> Element:
    element = question_element(question.content)
    _attach_images(element, pictures)
    element.insert(0, add_text(element, "name", name))
    add_values(element, idnumber=KEY_PREFIX + question.key)
    if tags := list(tags_for(question.content, question.details)):
        listing = etree.SubElement(element, "tags")
        for tag in tags:
            add_text(listing, "tag", tag)
    return element


def _attach_images(element: Element, pictures: Pictures) -> None:
    for holder in list(element.iter("text", "file")):
        for name in dict.fromkeys(IMAGE_NAME.findall(holder.text or "")):
            if (picture := pictures(name)) is None:
                continue
            file_name, file = f"{name}.{picture.media_type.removeprefix('image/')}", holder
            if holder.tag == "text":
                holder.text = (holder.text or "").replace(
                    f"image:{name}", f"{FILE_BASE}/{file_name}"
                )
                holder.addnext(file := etree.Element("file"))
            file.attrib.update({"name": file_name, "path": "/", "encoding": "base64"})
            file.text = b64encode(picture.data).decode()


def _written(element: Element) -> bytes:
    return etree.tostring(element, encoding="unicode", pretty_print=True).encode()
