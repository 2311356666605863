"""What every type of question has and does."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from random import Random
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, StringConstraints

Markdown = Annotated[str, StringConstraints(strip_whitespace=True, max_length=20_000)]
FilledMarkdown = Annotated[Markdown, StringConstraints(min_length=1)]

Fields = Mapping[str, Sequence[str]]  # a submitted form
Response = dict[str, Any]  # JSON in the author's terms, whatever order the student saw


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class BaseQuestion(Part, ABC):
    """For one showing, each method is given a generator in the same state."""

    prompt: FilledMarkdown
    explanation: Markdown = ""

    @abstractmethod
    def ask(self, random: Random) -> object:
        """What the page needs beside the prompt. Nothing in it may give the answer away."""

    @abstractmethod
    def read(self, fields: Fields, random: Random) -> Response:
        """The student's response, or an `InputError` that tells them what is missing."""

    @abstractmethod
    def mark(self, response: Response) -> float:
        """From 0 to 1."""

    @abstractmethod
    def review(self, response: Response, random: Random) -> object:
        """What the page needs to show the response beside the right answer."""
