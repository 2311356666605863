"""What every type of question has and does."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from random import Random
from typing import Annotated, Any, ClassVar

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from courselight.errors import InputError
from courselight.i18n import _

Markdown = Annotated[str, StringConstraints(strip_whitespace=True, max_length=50_000)]
FilledMarkdown = Annotated[Markdown, StringConstraints(min_length=1)]
Line = Annotated[str, StringConstraints(strip_whitespace=True, max_length=1000)]
FilledLine = Annotated[Line, StringConstraints(min_length=1)]
Fraction = Annotated[float, Field(ge=-1, le=1)]  # of the marks on offer

Fields = Mapping[str, Sequence[str]]  # a submitted form
# JSON in the author's terms, whatever order the student saw. Empty where no answer was given.
Response = dict[str, Any]

MOST_PARTS = 100  # options, gaps, pairs, items or areas in one question
_NEARLY_FULL = 0.999999  # so that three times 33.33333% is full marks, as in Moodle


def is_full(fraction: float) -> bool:
    return fraction > _NEARLY_FULL


def shuffled(count: int, random: Random, shuffle: bool = True) -> list[int]:
    order = list(range(count))
    if shuffle:
        random.shuffle(order)
    return order


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Answerable(Part, ABC):
    """For one showing, each method is given a generator in the same state."""

    @abstractmethod
    def ask(self, random: Random) -> object:
        """What the page needs beside the prompt. Nothing in it may give the answer away."""

    @abstractmethod
    def read(self, fields: Fields, random: Random) -> Response:
        """The student's response, or an `InputError` that tells them what is missing."""

    @abstractmethod
    def credit(self, response: Response) -> float:
        """The share of the marks earned. Below 0 where the author penalises a wrong answer."""

    @abstractmethod
    def review(self, response: Response, random: Random) -> object:
        """What the page needs to show the response beside the right answer."""

    def mark(self, response: Response) -> float:
        """From 0 to 1."""
        credit = self.credit(response)
        return 1.0 if is_full(credit) else max(credit, 0.0)


class Blank(Answerable):
    """What one control answers. It is a whole question, or one gap in a text."""

    field: ClassVar[str]
    if_empty: ClassVar[str]

    @abstractmethod
    def take(self, sent: Sequence[str], random: Random) -> Response:
        """The response in what its control sent, which may be nothing."""

    def read(self, fields: Fields, random: Random) -> Response:
        if response := self.take(fields.get(self.field, ()), random):
            return response
        raise InputError(_(self.if_empty))


class BaseQuestion(Answerable):
    prompt: FilledMarkdown
    explanation: Markdown = ""

    @property
    def stem(self) -> str:
        """The prompt as it reads without its controls."""
        return self.prompt
