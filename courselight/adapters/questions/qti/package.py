"""The items of a QTI file, a quiz zip or a course export, each under its quiz or bank."""

import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from courselight.adapters.questions import listed
from courselight.adapters.questions.archive import Archive
from courselight.adapters.questions.limits import LARGEST_TEXT, refuse_larger, refuse_many_parts
from courselight.adapters.questions.listed import Listed
from courselight.adapters.questions.qti import choices, parts
from courselight.adapters.questions.qti.item import (
    VERDICTS,
    Item,
    html_of,
    metadata_of,
    strange_rules,
)
from courselight.adapters.questions.qti.typed import typed_answer
from courselight.adapters.questions.safe_xml import Element, read_xml, refuse_many_tags, text_in
from courselight.adapters.questions.wording import HTML, Extras, Files, Wording
from courselight.errors import InputError
from courselight.i18n import _
from courselight.practice.questions.content import Content

ROOT = "questestinterop"

_HEAD_BYTES = 1 << 14
_QUIZ_SETTINGS = "assessment_meta.xml"
_UNIVERSAL_ID = re.compile(r"[a-z]?[0-9a-f]{32}")
_UNUSABLE = {
    "essay_question": listed.ESSAY,
    "cc.essay.v0p1": listed.ESSAY,
    "file_upload_question": listed.ESSAY,
    "text_only_question": listed.NO_QUESTION,
    "calculated_question": listed.CALCULATED,
}
_BY_TYPE: dict[str, Callable[[Item], Content]] = {
    "fill_in_multiple_blanks_question": parts.blanks,
    "multiple_dropdowns_question": parts.blanks,
    "matching_question": parts.matching,
    "categorization_question": parts.categories,
}


@dataclass(frozen=True)
class Document:
    root: Element
    name: str = ""  # within its zip
    files: Files = lambda address: None


def list_package(archive: Archive) -> Iterator[Listed]:
    file = archive.file
    candidates = [name for name in archive.sizes if name.lower().endswith((".xml", ".qti", ".dat"))]
    names = [name for name in candidates if _is_qti(archive.read(name, _HEAD_BYTES))]
    if not names:
        raise InputError(
            _("%s holds no quiz in QTI 1.2. Unpack any other question file before you upload it.")
            % file
        )
    names += [name for name in candidates if posixpath.basename(name) == _QUIZ_SETTINGS]
    size = sum(archive.sizes[name] for name in names)
    refuse_larger(LARGEST_TEXT, size, file, _("holds more than %s MB of XML"))
    contents = {name: archive.read(name) for name in names}
    refuse_many_tags(contents.values(), file)
    documents = [
        Document(
            read_xml(content, f"{file}: {name}"),
            name,
            partial(archive.find, folder=posixpath.dirname(name)),
        )
        for name, content in contents.items()
    ]
    return list_documents(documents)


def list_documents(documents: list[Document]) -> Iterator[Listed]:
    shuffling = {
        one.root.get("identifier")
        for one in documents
        if text_in(one.root, "shuffle_answers") == "true"
    }
    present = {
        element.get("ident") for one in documents for element in one.root.iter("objectbank", "item")
    }
    for document in _whole_copies(documents):
        stimuli = {item.get("ident", ""): item for item in document.root.iter("item")}
        topics = {group: _title(group) for group in document.root.iter("assessment", "objectbank")}
        for element in document.root.iter("item", "bankentry_item", "sourcebank_ref"):
            group = next(element.iterancestors("assessment", "objectbank"), None)
            topic = "" if group is None else topics[group]
            place = ", ".join(filter(None, [topic, listed.line(element.sourceline)]))
            if element.tag == "item":
                shuffled = group is not None and group.get("ident", "") in shuffling
                yield _listed(element, document, stimuli, shuffled, topic, place)
            elif element.get("item_ref", (element.text or "").strip()) not in present:
                reason = _(
                    "The quiz draws it from a bank that is not in the file. Export the bank."
                )
                name = _("Question from a bank")
                yield Listed(listed.unusable(reason), place, name=name, topic=topic)


def _is_qti(head: bytes) -> bool:
    return re.search(rb"<(\w+:)?questestinterop", head.replace(b"\0", b"")) is not None


def _whole_copies(documents: list[Document]) -> list[Document]:
    """Quizzes before banks. A course export has each quiz twice, and one copy lacks some types."""

    def quiz(document: Document) -> str | None:
        assessment = document.root.find("assessment")
        return None if assessment is None else assessment.get("ident", "")

    whole = {
        quiz(one): one
        for one in documents
        if "non_cc_assessments/" in one.name and one.root.find("assessment/section/*") is not None
    }
    kept = [one for one in documents if whole.get(quiz(one), one) is one]
    return sorted(kept, key=lambda one: quiz(one) is None)


def _title(group: Element) -> str:
    return group.get("title") or metadata_of(group, "qtimetadata").get("bank_title", "")


def _listed(
    element: Element,
    document: Document,
    stimuli: dict[str, Element],
    shuffled: bool,
    topic: str,
    place: str,
) -> Listed:
    metadata = metadata_of(element)
    parent = stimuli.get(metadata.get("parent_stimulus_item_ident") or "\0")

    def read(extras: Extras) -> Content:
        stimulus = "" if parent is None else html_of(parent.find("presentation"))
        wording = Wording(extras, HTML, document.files)
        return _read(Item(element, metadata, wording, shuffled, stimulus))

    # A quiz's copy of a question names the one in the bank.
    ident = metadata.get("assessment_question_identifierref") or element.get("ident", "")
    return Listed(
        read,
        place,
        name=element.get("title", ""),
        text=html_of(element.find("presentation")),
        topic=topic,
        id=ident,
        id_is_universal=bool(_UNIVERSAL_ID.fullmatch(ident)),
    )


def _read(item: Item) -> Content:
    if item.type in _UNUSABLE or not item.responses:
        raise InputError(_(_UNUSABLE.get(item.type, listed.NO_QUESTION)))
    options = (len(response.findall(".//response_label")) for response in item.responses)
    refuse_many_parts(max(len(item.responses), *options))
    refuse_many_parts(len(item.rules), to_a_part=10)
    content = _BY_TYPE.get(item.type, _by_shape)(item)
    if content.type not in ("single_choice", "true_false") and item.feedback(list(VERDICTS)):
        item.wording.extras.notes.add(_(listed.VERDICT_LEFT_OUT))
    return content


def _by_shape(item: Item) -> Content:
    kinds = [(one.tag, one.get("rcardinality", "Single")) for one in item.responses]
    match kinds:
        case [("response_lid", "Single")]:
            return choices.single_choice(item)
        case [("response_lid", "Multiple")]:
            return choices.multiple_choice(item)
        case [("response_lid", "Ordered")]:
            return choices.ordering(item)
        case [("response_xy", _)]:
            return choices.hot_spot(item)
        case [("response_str" | "response_num", _)]:
            return typed_answer(item)
    if set(kinds) <= {("response_lid", "Single"), ("response_grp", "Single")}:
        return parts.matching(item)
    raise strange_rules()
