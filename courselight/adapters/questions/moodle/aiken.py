"""Aiken: a question, lettered options, and a line such as `ANSWER: B`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from courselight.adapters.questions import listed
from courselight.adapters.questions.listed import Listed
from courselight.adapters.questions.wording import PLAIN, Extras, Wording
from courselight.errors import InputError
from courselight.i18n import _
from courselight.practice.questions.choices import Option, SingleChoice

ANSWER = re.compile(r"\s*ANSWER\s*:(.*)", re.IGNORECASE)

_OPTION = re.compile(r"([A-Za-z])[).](.*)")


@dataclass
class _Question:
    line: int
    prompt: list[str] = field(default_factory=list)
    options: list[tuple[str, str]] = field(default_factory=list)
    answer: str | None = None

    def expects(self, letter: str) -> bool:
        """The next letter, or a slip beside it. A prompt may begin with "E. coli"."""
        return bool(self.prompt) and abs(ord(letter.upper()) - ord("A") - len(self.options)) <= 1

    def listed(self) -> Listed:
        return Listed(self.read, listed.line(self.line), text=" ".join(self.prompt))

    def read(self, extras: Extras) -> SingleChoice:
        letters = [letter for letter, _text in self.options]
        if self.answer is None:
            raise InputError(_("Its options are not followed by a line such as “ANSWER: B”."))
        if letters != [chr(ord("A") + place) for place in range(len(letters))]:
            raise InputError(_("Its options must be lettered A, B, C and so on, one to a line."))
        right = self.answer.strip().rstrip(".)").upper()
        if right not in letters:
            raise InputError(_("Its answer “%s” is not the letter of one option.") % right[:20])
        wording = Wording(extras, PLAIN)
        options = (
            Option(text=wording(text), fraction=letter == right) for letter, text in self.options
        )
        return SingleChoice(prompt=wording("\n".join(self.prompt)), options=tuple(options))


def has_options(lines: list[str]) -> bool:
    return any(_OPTION.match(line.lstrip()) for line in lines)


def list_aiken(lines: list[str]) -> Iterator[Listed]:
    question = None
    for number, line in enumerate(map(str.strip, lines), 1):
        if not line:
            continue
        question = question or _Question(number)
        option = _OPTION.fullmatch(line)
        if answer := ANSWER.fullmatch(line):
            question.answer = answer[1]
            yield question.listed()
            question = None
        elif option and question.expects(option[1]):
            question.options.append((option[1].upper(), option[2]))
        elif question.options:
            yield question.listed()
            question = _Question(number, [line])
        else:
            question.prompt.append(line)
    if question:
        yield question.listed()
