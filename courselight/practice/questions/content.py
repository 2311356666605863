"""A question of any type. A new type joins `Content` and brings a template of its own name."""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import Field, TypeAdapter

from courselight.i18n import N_
from courselight.practice.markdown import IMAGE_NAME, has_undescribed_image
from courselight.practice.questions.choices import MultipleChoice, SingleChoice, TrueFalse
from courselight.practice.questions.gaps import Gaps
from courselight.practice.questions.image_areas import ImageAreas
from courselight.practice.questions.matching import Matching
from courselight.practice.questions.numeric import Numeric
from courselight.practice.questions.sequencing import Sequencing
from courselight.practice.questions.short_answer import ShortAnswer

Content = Annotated[
    SingleChoice
    | MultipleChoice
    | TrueFalse
    | ShortAnswer
    | Numeric
    | Gaps
    | Matching
    | Sequencing
    | ImageAreas,
    Field(discriminator="type"),
]

TYPE_NAMES = {
    "single_choice": N_("Single choice"),
    "multiple_choice": N_("Multiple choice"),
    "true_false": N_("True or false"),
    "short_answer": N_("Short answer"),
    "numeric": N_("Number"),
    "gaps": N_("Text with gaps"),
    "matching": N_("Matching"),
    "sequencing": N_("Sequence"),
    "image_areas": N_("Image areas"),
}

_CONTENT: TypeAdapter[Content] = TypeAdapter(Content)
_NOT_WORDING = {"type", "kind", "grading", "unit_penalty_of"}


def read_content(stored: dict[str, Any]) -> Content:
    return _CONTENT.validate_python(stored)


def parse_content(stored_json: str) -> Content:
    """For a whole bank, as making dictionaries first takes half as long again."""
    return _CONTENT.validate_json(stored_json)


def stored_form(content: Content) -> dict[str, Any]:
    return content.model_dump(mode="json", exclude_none=True)


def texts_of(content: Content) -> list[str]:
    """Everything that the author wrote, answers included."""
    return list(_texts(stored_form(content)))


def images_of(content: Content) -> set[str]:
    return {name for text in texts_of(content) for name in IMAGE_NAME.findall(text)}


def lacks_description(content: Content) -> bool:
    """Whether it has an image that a student who cannot see is told nothing about."""
    figure = content.figure if isinstance(content, Matching | ImageAreas) else None
    return bool(figure and not figure.alt) or any(map(has_undescribed_image, texts_of(content)))


def _texts(stored: object) -> Iterator[str]:
    if isinstance(stored, dict):
        yield from _texts([part for name, part in stored.items() if name not in _NOT_WORDING])
    elif isinstance(stored, list):
        for part in stored:
            yield from _texts(part)
    elif isinstance(stored, str) and stored:
        yield stored
