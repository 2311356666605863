"""What typed words and typed numbers have in common."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from courselight.errors import InputError
from courselight.i18n import N_, _
from courselight.practice.questions.base import Blank, Response
from courselight.text import cleaned

LONGEST_ANSWER = 1000


@dataclass(frozen=True)
class Verdict:
    credit: float = 0.0
    feedback: str = ""


@dataclass(frozen=True)
class ReviewedEntry:
    given: str
    mark: float
    expected: str
    feedback: str


class Typed(Blank):
    field = "text"
    if_empty = N_("Type your answer.")

    @property
    @abstractmethod
    def expected(self) -> str:
        """A right answer, to show afterwards."""

    @abstractmethod
    def judge(self, text: str) -> Verdict: ...

    def take(self, sent: Sequence[str], random: Random) -> Response:
        text = cleaned(sent[0]).strip() if sent else ""
        if len(text) > LONGEST_ANSWER:
            raise InputError(_("An answer can have at most %d characters.") % LONGEST_ANSWER)
        return {"text": text} if text else {}

    def credit(self, response: Response) -> float:
        return self.judge(response["text"]).credit if response else 0.0

    def review(self, response: Response, random: Random) -> ReviewedEntry:
        feedback = self.judge(response["text"]).feedback if response else ""
        return ReviewedEntry(response.get("text", ""), self.mark(response), self.expected, feedback)
