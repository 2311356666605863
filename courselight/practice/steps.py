"""One question of a session, as a page may see it before and after it is answered."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from random import Random

from courselight.practice.questions.base import Fields, Response
from courselight.practice.questions.content import Content
from courselight.practice.questions.details import Material
from courselight.practice.repetition import is_right


@dataclass(frozen=True)
class Heading:
    session_id: int
    position: int
    length: int
    topic_title: str
    type: str
    prompt: str


@dataclass(frozen=True)
class Asked:
    """Holds nothing that tells the answer, so no template can leak it."""

    heading: Heading
    controls: object
    missed_before: bool


@dataclass(frozen=True)
class Marked:
    heading: Heading
    review: object
    explanation: str
    right: bool
    due_at: datetime
    score: float
    materials: Sequence[Material]
    unanswered: bool  # as after "I don't know"


@dataclass(frozen=True)
class Step:
    heading: Heading
    content: Content
    session_seed: int

    def ask(self, missed_before: bool) -> Asked:
        return Asked(self.heading, self.content.ask(self._random()), missed_before)

    def read(self, fields: Fields) -> Response:
        return {} if "pass" in fields else self.content.read(fields, self._random())

    def review(
        self, response: Response, score: float, due_at: datetime, materials: Sequence[Material]
    ) -> Marked:
        review = self.content.review(response, self._random())
        return Marked(
            self.heading,
            review,
            self.content.explanation,
            is_right(score),
            due_at,
            score,
            materials,
            unanswered=not response,
        )

    def _random(self) -> Random:
        return Random(f"{self.session_seed}:{self.heading.position}")
