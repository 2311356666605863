"""Each way in for what people upload or type. It may raise an `InputError` and nothing else."""

import json
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from courselight.adapters.activity_files import ReadingOptions, read_activity_file
from courselight.adapters.activity_upload import QuestionError
from courselight.adapters.bundle.archive import unpack_bundle
from courselight.adapters.bundle.offerings import read_offerings
from courselight.adapters.bundle.tables import Bundle, read_records
from courselight.adapters.canvas.live_events import views_in
from courselight.adapters.questions.reading import read_question_file
from courselight.adapters.style_scores import read_scores
from courselight.errors import InputError
from courselight.practice import markdown
from courselight.practice.authoring import changes
from courselight.practice.authoring.preview import preview_of
from courselight.practice.authoring.reading import details_of, sketch_of
from courselight.practice.authoring.sheet import Sheet
from courselight.practice.authoring.writing import sheet_of
from courselight.practice.questions.content import (
    TYPE_NAMES,
    read_content,
    stored_form,
    texts_of,
)
from fuzzing import seeds
from fuzzing.containers import as_uploaded
from tests.support.moodle_logs import AUTUMN

_ROSTER = {"5": "Ada Quill", "6": "Bo Núñez", "7": "Cy Reed", "8": "Cy Reed", "144": "Di Lark"}


@dataclass(frozen=True)
class Target:
    read: Callable[[bytes, Path], None]  # with a folder to write in
    seeds: Callable[[], list[bytes]]


def _upload(data: bytes, folder: Path) -> Path:
    (folder / "upload").write_bytes(as_uploaded(data))
    return folder / "upload"


def _question_file(data: bytes, folder: Path) -> None:
    """What is read must also be fit to store and to load again."""
    file = read_question_file(_upload(data, folder), "bank")
    for question in file.questions:
        read_content(json.loads(question.content.model_dump_json()))
    if not file.questions:
        raise InputError(file.skipped[0].reason)


def _activity_file(data: bytes, folder: Path) -> None:
    """Questions about the file get the suggested answer, or else the first."""
    path, answers = _upload(data, folder), {}
    while True:
        options = ReadingOptions(**AUTUMN, roster=_ROSTER, own_links=["Quiz"], answers=answers)
        try:
            read_activity_file(path, "activity", options)
            return
        except QuestionError as asked:
            choices = [one for one in asked.question.choices if one.key not in answers]
            if not choices:
                raise
            for choice in choices:
                first = next(iter(choice.options), "") if choice.required else ""
                answers[choice.key] = choice.suggested or first


def _live_event(data: bytes, folder: Path) -> None:
    try:
        claims = json.loads(data)
    except (ValueError, RecursionError):
        claims = None
    if not isinstance(claims, dict):
        raise InputError("The check of the signature refuses this.")
    views_in(claims)


def _bundle(data: bytes, folder: Path) -> None:
    with TemporaryDirectory(dir=folder) as name:
        unpack_bundle(_upload(data, folder), "bundle", tables := Path(name))
        for table in ("answers", "styles", "groups"):
            Bundle(tables).table(table, required=False)
        read_records(tables)
        if not (tables / "items.csv").exists():  # a catalogue, which saves reading all twice
            read_offerings(tables)


def _style_scores(data: bytes, folder: Path) -> None:
    read_scores(_upload(data, folder), "scores", {"ada": [1], "5": [1], "bo": [2], "cy": [3, 4]})


def _editor(data: bytes, folder: Path) -> None:
    """A line is a field of the form. Those that start with "?" are the answer that is tried."""
    (folder / "upload").write_bytes(data)  # where it is found after a hang
    form, tried = {}, defaultdict(list)
    for line in data.decode(errors="ignore").split("\n"):
        name, _, value = line.replace("¶", "\n").partition("=")
        if name.startswith("?"):
            tried[name[1:]].append(value)
        else:
            form[name] = value
    if form.get("type") not in TYPE_NAMES:
        raise InputError("The page has no such type.")
    sheet = Sheet.from_form(form)
    changes.expand_gaps(sheet)
    changes.apply(sheet, form.get("command", ""))
    sketch_of(sheet)
    preview = preview_of(form["type"], sheet, tried)
    markdown.render(preview.prompt)
    markdown.to_line(preview.prompt)
    details = details_of(sheet, {})
    if preview.content is None:
        raise InputError(preview.notes[0])
    assert preview.mark is None or 0 <= preview.mark <= 1
    sheet_of(read_content(stored_form(preview.content)), details)
    for text in texts_of(preview.content):
        markdown.to_plain(text)
        markdown.from_markdown(text)


TARGETS = {
    "gift-and-aiken": Target(_question_file, seeds.gift_and_aiken),
    "moodle-xml-and-cloze": Target(_question_file, seeds.moodle_xml),
    "qti": Target(_question_file, seeds.qti_files),
    "question-sheet": Target(_question_file, seeds.question_sheets),
    "moodle-logs": Target(_activity_file, seeds.moodle_logs),
    "canvas-activity": Target(_activity_file, seeds.canvas_activity),
    "live-events": Target(_live_event, seeds.live_events),
    "bundle": Target(_bundle, seeds.bundles),
    "style-scores": Target(_style_scores, seeds.style_scores),
    "editor": Target(_editor, seeds.edit_forms),
}
