"""What stands between a GIFT question's braces. Its signs tell the type."""

import re
from collections.abc import Iterator

from courselight.adapters.questions.limits import refuse_many_parts
from courselight.adapters.questions.moodle import rules
from courselight.adapters.questions.moodle.gift_text import GiftText
from courselight.adapters.questions.numbers import number
from courselight.adapters.questions.wording import Common
from courselight.errors import InputError
from courselight.i18n import _
from courselight.practice.questions.choices import MultipleChoice, Option, SingleChoice, TrueFalse
from courselight.practice.questions.content import Content
from courselight.practice.questions.matching import Distractor, Matching, Pair
from courselight.practice.questions.numeric import AcceptedNumber, Numeric
from courselight.practice.questions.sequencing import Sequencing
from courselight.practice.questions.short_answer import Accepted, ShortAnswer

_WEIGHT = re.compile(r"\s*%(-?\d+(?:[.,]\d*)?)%")
_ORDERING = re.compile(r">\s*(\d{1,9})([^\n]*)\n(.*)", re.DOTALL)
_TRUTHS = {"T": True, "TRUE": True, "F": False, "FALSE": False}


def read_answers(answers: str, common: Common, wording: GiftText) -> Content:
    refuse_many_parts(answers.count("~") + answers.count("="), to_a_part=10)
    if answers.startswith(">"):
        return _ordering(answers, common, wording)
    if answers.startswith("#"):
        return Numeric(**common, answers=tuple(_numbers(answers[1:], wording)))
    _refuse_stray_signs(answers)
    if "~" in answers:
        return _choice(answers, common, wording)
    if "=" in answers and "->" in answers:
        return _matching(answers, common, wording)
    verdict, if_wrong, if_right, *_rest = [*answers.split("#", 2), "", ""]
    if (truth := _TRUTHS.get(verdict.strip().upper())) is not None:
        true, false = map(wording.feedback, (if_right, if_wrong) if truth else (if_wrong, if_right))
        return TrueFalse(**common, answer=truth, true_feedback=true, false_feedback=false)
    accepted = (
        Accepted(text=wording.bare(text), fraction=fraction, feedback=feedback)
        for text, fraction, feedback in _accepted(answers, wording)
    )
    return ShortAnswer(**common, answers=tuple(accepted))


def _refuse_stray_signs(answers: str) -> None:
    """With an answer to a line, `~2+2=5` would make "5" a right answer, which nobody meant."""
    lines = answers.split("\n")
    one_to_a_line = sum(line.startswith(("=", "~")) for line in lines) > 1
    if one_to_a_line and answers.count("=") > 1 and any(re.search(r"[^~]=", one) for one in lines):
        raise InputError(_(r"An “=” inside a line would begin another right answer. Write \=."))


def _weighed(answer: str, usual: float, wording: GiftText) -> tuple[str, float, str]:
    weight = _WEIGHT.match(answer)
    text, _mark, feedback = answer[weight.end() if weight else 0 :].partition("#")
    return text, number(weight[1]) / 100 if weight else usual, wording.feedback(feedback)


def _accepted(answers: str, wording: GiftText) -> Iterator[tuple[str, float, str]]:
    return (_weighed(answer, 1, wording) for answer in answers.split("=") if answer.strip())


def _choice(answers: str, common: Common, wording: GiftText) -> Content:
    options = []
    for answer in re.split("~|(?==)", answers):
        right = answer.startswith("=")
        text, fraction, feedback = _weighed(answer.removeprefix("="), right, wording)
        if right and fraction != 1:
            raise InputError(_("An option has both “=” and a percentage. Write it as ~%50%."))
        if text.strip() or fraction:
            options.append(Option(text=wording(text), fraction=fraction, feedback=feedback))
    if "=" in answers:
        return SingleChoice(**common, options=tuple(options))
    return MultipleChoice(**common, options=rules.adding_up(options))


def _matching(answers: str, common: Common, wording: GiftText) -> Matching:
    rows = [row.partition("->") for row in answers.split("=") if row.strip()]
    if not all(arrow for _left, arrow, _right in rows):
        raise InputError(_("Each pair needs “->” between its two sides."))
    sides = [(wording(left), wording("[moodle]" + right)) for left, _arrow, right in rows]
    return Matching(
        **common,
        pairs=tuple(Pair(left=left, right=right) for left, right in sides if left),
        distractors=tuple(Distractor(text=right) for left, right in sides if not left),
    )


def _numbers(answers: str, wording: GiftText) -> Iterator[AcceptedNumber]:
    answers, _mark, otherwise = answers.partition("~")
    for written, fraction, feedback in _accepted(answers, wording):
        text = wording.bare(written)
        if re.search(r"[1-9],\d{3}(?!\d)", text):
            raise InputError(_("“%s” may be thousands or a fraction. Leave out the comma.") % text)
        if ".." in text:
            low, high = sorted(map(number, text.split("..", 1)))
            yield AcceptedNumber(low=low, high=high, fraction=fraction, feedback=feedback)
        else:
            yield rules.accepted_number(*text.partition(":")[::2], fraction, feedback)
    if otherwise:
        yield AcceptedNumber(fraction=0, feedback=wording.feedback(otherwise.partition("#")[2]))


def _ordering(answers: str, common: Common, wording: GiftText) -> Sequencing:
    parts = _ORDERING.fullmatch(answers)
    if parts is None:
        raise InputError(_("An order needs a number after “>”, and then one item to a line."))
    settings = parts[2].split()
    refuse_many_parts(parts[3].strip().count("\n"))
    items = [wording(item) for item in parts[3].split("\n") if item.strip()]
    count = int(parts[1])
    return rules.ordering(
        common,
        items,
        settings[0] if settings else "",
        count if 2 <= count <= len(items) else 6,
        next((setting for setting in settings if setting in rules.GRADING_NAMES), ""),
        wording.wording.extras,
    )
