"""The demo's questions, kept in `banks/` with one file for each subject."""

import tomllib
from importlib.resources import files
from typing import Any

from courselight.practice.questions.choices import Option, SingleChoice
from courselight.practice.questions.content import Content, images_of, read_content
from courselight.practice.questions.pictures import Picture, read_picture

SAMPLE_BANK = "sample"

_BANKS = files(__package__) / "banks"


def read_bank(name: str) -> dict[str, list[Content]]:
    """The questions under each topic's title."""
    topics = tomllib.loads((_BANKS / f"{name}.toml").read_text("utf-8"))
    return {title: [_question(entry) for entry in entries] for title, entries in topics.items()}


def pictures_in(questions: list[Content]) -> list[Picture]:
    used = {name for question in questions for name in images_of(question)}
    pictures = (_picture(file.name) for file in _BANKS.iterdir() if file.name.endswith(".png"))
    return [picture for picture in pictures if picture.name in used]


def _question(entry: dict[str, Any]) -> Content:
    if "type" not in entry:
        return _single_choice(**entry)
    if figure := entry.get("figure"):
        entry["figure"] = _picture(figure["file"]).figure(figure["alt"])
    return read_content(entry)


def _single_choice(prompt: str, right: str, wrong: list[str], explanation: str) -> SingleChoice:
    options = Option(text=right, fraction=1), *(Option(text=text) for text in wrong)
    return SingleChoice(prompt=prompt, options=options, explanation=explanation)


def _picture(file: str) -> Picture:
    return read_picture((_BANKS / file).read_bytes())
