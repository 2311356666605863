"""What the bank knows of a question beside its content. A change to it makes no new version."""

from enum import StrEnum
from typing import Self
from urllib.parse import urlsplit

from pydantic import Field, model_validator

from courselight.i18n import _
from courselight.practice.questions.base import Line, Part


class Focus(StrEnum):
    FACTS = "facts"
    CONCEPTS = "concepts"
    DETAILS = "details"


class Material(Part):
    """Something to study: a web address, or one of the course's items in the LMS."""

    title: Line = ""
    url: str = Field(default="", max_length=2000)
    item: Line = ""

    @model_validator(mode="after")
    def _leads_somewhere(self) -> Self:
        address = urlsplit(self.url)
        if not self.item and not (address.scheme in ("http", "https") and address.netloc):
            raise ValueError(_("A link must begin with https:// or http://."))
        return self


class Details(Part):
    """When a question is saved again, only the fields that were given here are changed."""

    name: Line = ""  # for staff only, as it may tell the answer
    draft: bool = False
    exam_only: bool = False
    focus: Focus | None = None
    materials: tuple[Material, ...] = Field(default=(), max_length=20)
