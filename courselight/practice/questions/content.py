"""A question of any type. A new type joins `Content` and brings a template of its own name."""

from typing import Annotated, Any

from pydantic import Field, TypeAdapter

from courselight.practice.questions.single_choice import SingleChoice

Content = Annotated[SingleChoice, Field(discriminator="type")]

_CONTENT: TypeAdapter[Content] = TypeAdapter(Content)


def read_content(stored: dict[str, Any]) -> Content:
    return _CONTENT.validate_python(stored)
