"""One question of an attempt, in the version and the order that the student was shown."""

from contextlib import suppress
from dataclasses import dataclass
from random import Random

from courselight.errors import InputError
from courselight.practice.questions.base import Fields, Response
from courselight.practice.questions.content import Content


@dataclass(frozen=True)
class Showing:
    content: Content
    seed: int
    position: int

    def ask(self) -> object:
        return self.content.ask(self._random())

    def read(self, fields: Fields) -> Response:
        return self.content.read(fields, self._random())

    def read_draft(self, fields: Fields) -> tuple[Response, str]:
        """What can be marked of an unfinished answer, and advice on the rest."""
        try:
            return self.read(fields), ""
        except InputError as error:
            advice = str(error) if fields else ""
        # One mistyped gap must not cost the marks for the others.
        sound = {name: sent for name, sent in fields.items() if self._try({name: sent})}
        return self._try(sound), advice

    def review(self, response: Response) -> object:
        return self.content.review(response, self._random())

    def _try(self, fields: Fields) -> Response:
        with suppress(InputError):
            return self.read(fields)
        return {}

    def _random(self) -> Random:
        return Random(f"{self.seed}:{self.position}")
