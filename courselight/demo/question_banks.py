"""The demo's questions, kept in `banks/` with one file for each subject."""

import tomllib
from importlib.resources import files

from courselight.practice.questions.choices import Option, SingleChoice

SAMPLE_BANK = "sample"


def read_bank(name: str) -> dict[str, list[SingleChoice]]:
    """The questions under each topic's title."""
    topics = tomllib.loads((files(__package__) / "banks" / f"{name}.toml").read_text("utf-8"))
    return {title: [_question(**entry) for entry in entries] for title, entries in topics.items()}


def _question(prompt: str, right: str, wrong: list[str], explanation: str) -> SingleChoice:
    options = Option(text=right, fraction=1), *(Option(text=text) for text in wrong)
    return SingleChoice(prompt=prompt, options=options, explanation=explanation)
