"""Moodle's embedded answers, such as `{2:SHORTANSWER:=glucose~%50%sugar#Be exact.}`."""

import re
from dataclasses import replace
from html import unescape
from typing import NamedTuple

from courselight.adapters.questions.limits import refuse_many_parts
from courselight.adapters.questions.moodle.rules import accepted_number
from courselight.adapters.questions.numbers import number
from courselight.adapters.questions.wording import AUTO, Wording
from courselight.errors import InputError
from courselight.i18n import _
from courselight.practice.questions.choices import Option
from courselight.practice.questions.gaps import (
    ChoiceGap,
    Gap,
    MultipleChoiceGap,
    NumberGap,
    TextGap,
)
from courselight.practice.questions.short_answer import Accepted

OPENING = re.compile(r"\{(\d*):([A-Z_]+):")

_UNESCAPED = r"(?<![\\&])(?<!&amp;)"
_CLOSING = re.compile(r"(?<!\\)\}")
_BETWEEN_ANSWERS = re.compile(_UNESCAPED + "~")
_BEFORE_FEEDBACK = re.compile(_UNESCAPED + "#")
_WORTH = re.compile(r"=(?=.)|%(-?\d+(?:[.,]\d*)?)%", re.DOTALL)
_TYPED = re.compile(r"SHORTANSWER(_C)?|(?:SA|MW)(C)?")
_CHOSEN = re.compile(r"(?:(MULTICHOICE|MC)|MULTIRESPONSE|MR)_?[VH]?(S)?")


class _Answer(NamedTuple):
    text: str
    fraction: float
    feedback: str
    in_percent: bool


def read_cloze(text: str, wording: Wording) -> tuple[str, tuple[Gap, ...]]:
    """The prompt, with a marker in the place of each gap, and the gaps."""
    pieces, position = [], 0
    gaps: list[Gap] = []
    inner = replace(wording, format=AUTO)
    while opening := OPENING.search(text, position):
        closing = _CLOSING.search(text, opening.end())
        if closing is None:
            raise InputError(_("Gap %d has no closing brace.") % (len(gaps) + 1))
        refuse_many_parts(len(gaps) + 1)
        refuse_many_parts(text.count("~", opening.end(), closing.start()), to_a_part=10)
        written = _BETWEEN_ANSWERS.split(text[opening.end() : closing.start()])
        answers = [_answer(one, inner) for one in written if one.strip()]
        gaps.append(_gap(opening[2], number(opening[1] or "1"), answers, inner))
        pieces += [text[position : opening.start()], f"[[{len(gaps)}]]"]
        position = closing.end()
    if not gaps:
        raise InputError(_("Its text has no gap."))
    return wording("".join(pieces) + text[position:]), tuple(gaps)


def _answer(written: str, wording: Wording) -> _Answer:
    fraction, percent = 0.0, None
    if worth := _WORTH.match(written):
        percent, written = worth[1], written[worth.end() :]
        fraction = number(percent) / 100 if percent else 1
    # An answer has at least one character, so it may begin with "#".
    cut = _BEFORE_FEEDBACK.search(written, 1)
    text, feedback = (written[: cut.start()], written[cut.end() :]) if cut else (written, "")
    in_percent = percent not in (None, "0")
    return _Answer(_decoded(text), fraction, wording.feedback(_decoded(feedback)), in_percent)


def _decoded(text: str) -> str:
    whole_entities = re.sub(r"&(?!#?\w+;)", "&amp;", re.sub(r"\\([}#~])", r"\1", text))
    return unescape(whole_entities)


def _gap(kind: str, weight: float, answers: list[_Answer], wording: Wording) -> Gap:
    if kind in ("NUMERICAL", "NM"):
        numbers = (
            accepted_number(*one.text.partition(":")[::2], one.fraction, one.feedback)
            for one in answers
        )
        return NumberGap(weight=weight, answers=tuple(numbers))
    if typed := _TYPED.fullmatch(kind):
        words = (
            Accepted(text=one.text, fraction=one.fraction, feedback=one.feedback) for one in answers
        )
        return TextGap(weight=weight, answers=tuple(words), case_sensitive=any(typed.groups()))
    chosen = _CHOSEN.fullmatch(kind)
    if chosen is None:
        raise InputError(_("Courselight has no gap of the type “%s”.") % kind[:60])
    fractions = [one.fraction for one in answers] if chosen[1] else _shares(answers)
    options = tuple(
        Option(text=wording(one.text), fraction=fraction, feedback=one.feedback)
        for one, fraction in zip(answers, fractions, strict=True)
    )
    gap = ChoiceGap if chosen[1] else MultipleChoiceGap
    return gap(weight=weight, options=options, shuffle=bool(chosen[2]))


def _shares(answers: list[_Answer]) -> list[float]:
    """Right options share the marks. Unless percentages are given, a wrong one costs a share."""
    total = sum(one.fraction for one in answers if one.fraction > 0) or 1
    as_given = any(one.in_percent for one in answers)
    return [
        one.fraction / total if one.fraction > 0 else one.fraction if as_given else -1 / total
        for one in answers
    ]
