"""One row of the spreadsheet as a question."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from courselight.adapters.questions.limits import refuse_many_parts
from courselight.adapters.questions.listed import unknown_type
from courselight.adapters.questions.wording import PLAIN, Common, Extras, Wording
from courselight.errors import InputError
from courselight.i18n import _
from courselight.practice.questions.choices import MultipleChoice, Option, SingleChoice, TrueFalse
from courselight.practice.questions.content import Content
from courselight.practice.questions.gaps import Gaps, TextGap
from courselight.practice.questions.matching import Distractor, Matching, Pair
from courselight.practice.questions.numerals import read_quantity
from courselight.practice.questions.numeric import AcceptedNumber, Numeric
from courselight.practice.questions.sequencing import Sequencing
from courselight.practice.questions.short_answer import Accepted, ShortAnswer, literally

_TRUTHS = dict.fromkeys(("true", "t", "yes", "y", "1", "wahr", "vrai", "verdadero"), True)
_TRUTHS |= dict.fromkeys(("false", "f", "no", "n", "0", "falsch", "faux", "falso"), False)
_HALF_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}
_GAP = re.compile(r"\[\[([^\[\]]+)\]\]")
_ARROW = re.compile("->|\N{RIGHTWARDS ARROW}")
_SPOILT = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d|#(?:NAME\?|VALUE!|REF!|DIV/0!|NUM!)")


@dataclass(frozen=True)
class Row:
    cells: dict[str, str]  # the filled ones, by column
    options: dict[str, str]  # the filled ones, by letter
    points_may_group: bool  # as in 1.500, where the file comes from a country that writes so

    def read(self, extras: Extras) -> Content:
        for cell in (self.answer, self.cells.get("question", ""), *self.options.values()):
            if _SPOILT.fullmatch(cell):
                cause = _(
                    "The spreadsheet turned a cell into “%s”. Format it as text and retype it."
                )
                raise InputError(cause % cell)
        kind = self.cells.get("type", "")
        if not kind and not self.options:
            raise InputError(_("It needs a type, or options to choose from."))
        reader = _READERS.get(re.sub(r"[\W_]", "", kind.translate(_HALF_WIDTH).lower()))
        if reader is None:
            raise unknown_type(kind)
        return reader(self, Wording(extras, PLAIN))

    @property
    def answer(self) -> str:
        return self.cells.get("answer", "")

    def common(self, wording: Wording, prompt: str | None = None) -> Common:
        return {
            "prompt": wording(prompt or self.cells.get("question", "")),
            "explanation": wording(self.cells.get("explanation", "")),
        }

    def right_letters(self) -> set[str]:
        """The answer gives letters, or one option's very text."""
        letters = set(re.findall(r"[^\s,;|/&+.)]+", self.answer.upper()))
        spelt = {letter for letter, text in self.options.items() if text == self.answer}
        if letters and letters <= self.options.keys():
            return letters
        if not spelt:
            cause = _("Its answer “%s” is not the letter of a filled option.")
            raise InputError(cause % self.answer[:60])
        return spelt

    def number(self, text: str) -> float:
        text = text.translate(_HALF_WIDTH)
        quantity = read_quantity(text)
        if quantity is None or quantity.unit:
            raise InputError(_("“%s” stands where a number should.") % text[:60])
        grouped = self.points_may_group and re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", text)
        if grouped or len(set(quantity.readings)) > 1:
            cause = _("“%s” may be thousands or a fraction. Leave out the mark, or add a last 0.")
            raise InputError(cause % text)
        return quantity.readings[0]


def _single_choice(row: Row, wording: Wording) -> SingleChoice:
    right = row.right_letters()
    if len(right) > 1:
        raise InputError(_("It has several right options, so its type must be multiple choice."))
    options = (
        Option(text=wording(text), fraction=letter in right) for letter, text in row.options.items()
    )
    return SingleChoice(**row.common(wording), options=tuple(options))


def _multiple_choice(row: Row, wording: Wording) -> MultipleChoice:
    right = row.right_letters()
    options = (
        Option(text=wording(text), fraction=(1 if letter in right else -1) / len(right))
        for letter, text in row.options.items()
    )
    return MultipleChoice(**row.common(wording), options=tuple(options))


def _any_choice(row: Row, wording: Wording) -> Content:
    return (_multiple_choice if len(row.right_letters()) > 1 else _single_choice)(row, wording)


def _true_false(row: Row, wording: Wording) -> TrueFalse:
    truth = _TRUTHS.get(row.options.get(row.answer.upper(), row.answer).lower())
    if truth is None:
        raise InputError(_("Its answer “%s” is neither true nor false.") % row.answer[:60])
    return TrueFalse(**row.common(wording), answer=truth)


def _accepted(texts: list[str]) -> tuple[Accepted, ...]:
    return tuple(Accepted(text=literally(text)) for text in texts if text.strip())


def _short_answer(row: Row, wording: Wording) -> ShortAnswer:
    answers = _accepted([row.answer, *row.options.values()])
    return ShortAnswer(**row.common(wording), answers=answers)


def _number(row: Row, wording: Wording) -> Numeric:
    margin = row.cells.get("tolerance", "0").removeprefix("±")
    tolerance = abs(row.number(margin.removesuffix("%")))
    answers = (
        AcceptedNumber(
            value=value,
            tolerance=abs(value) * tolerance / 100 if margin.endswith("%") else tolerance,
        )
        for value in map(row.number, [row.answer, *row.options.values()])
    )
    return Numeric(**row.common(wording), answers=tuple(answers))


def _gaps(row: Row, wording: Wording) -> Gaps:
    gaps: list[TextGap] = []

    def add_gap(written: re.Match[str]) -> str:
        refuse_many_parts(max(len(gaps) + 1, written[1].count("|")))
        gaps.append(TextGap(answers=_accepted(written[1].split("|"))))
        return f"[[{len(gaps)}]]"

    prompt = _GAP.sub(add_gap, row.cells.get("question", ""))
    if not gaps:
        raise InputError(_("Its text has no gap."))
    return Gaps(**row.common(wording, prompt), gaps=tuple(gaps))


def _matching(row: Row, wording: Wording) -> Matching:
    sides = [list(map(wording, _ARROW.split(text))) for text in row.options.values()]
    if any(len(pair) != 2 for pair in sides):
        raise InputError(_("Each pair needs “->” between its two sides."))
    return Matching(
        **row.common(wording),
        pairs=tuple(Pair(left=left, right=right) for left, right in sides if left),
        distractors=tuple(Distractor(text=right) for left, right in sides if not left),
    )


def _sequence(row: Row, wording: Wording) -> Sequencing:
    if row.answer:
        raise InputError(_("Write its options in the right order, and leave the answer empty."))
    return Sequencing(**row.common(wording), items=tuple(map(wording, row.options.values())))


_READERS: dict[str, Callable[[Row, Wording], Content]] = {
    "": _any_choice,
    "singlechoice": _single_choice,
    "multiplechoice": _multiple_choice,
    "trueorfalse": _true_false,
    "truefalse": _true_false,
    "shortanswer": _short_answer,
    "number": _number,
    "numeric": _number,
    "gaps": _gaps,
    "textwithgaps": _gaps,
    "matching": _matching,
    "sequence": _sequence,
    "sequencing": _sequence,
}
