"""From a question to its edit form. A field that would hold its default is left empty."""

from courselight.practice.authoring.notation import (
    write_number,
    write_percent,
    write_point,
    write_shape,
)
from courselight.practice.authoring.sheet import Sheet
from courselight.practice.questions.base import Answerable, is_full
from courselight.practice.questions.choices import OneOf, SomeOf, TrueFalse
from courselight.practice.questions.content import Content
from courselight.practice.questions.details import Details
from courselight.practice.questions.figures import Figure
from courselight.practice.questions.gaps import Gaps
from courselight.practice.questions.image_areas import ImageAreas
from courselight.practice.questions.matching import Matching
from courselight.practice.questions.numeric import AcceptedNumber, Number
from courselight.practice.questions.sequencing import Sequencing
from courselight.practice.questions.short_answer import Words

_FIRST_ROWS = {
    "single_choice": ("options", 4),
    "multiple_choice": ("options", 4),
    "choice": ("options", 3),
    "choices": ("options", 3),
    "short_answer": ("answers", 1),
    "text": ("answers", 1),
    "numeric": ("answers", 1),
    "number": ("answers", 1),
    "matching": ("pairs", 3),
    "sequencing": ("items", 4),
    "image_areas": ("areas", 1),
}


def blank_sheet(kind: str) -> Sheet:
    """For a type of question or a kind of gap."""
    sheet = Sheet(shuffle=True, grading=Sequencing.model_fields["grading"].default)
    name, count = _FIRST_ROWS.get(kind, ("", 0))
    for _row in range(count):
        sheet.add(name)
    return sheet


def sheet_of(content: Content, details: Details) -> Sheet:
    return _own_fields(content).update(
        prompt=content.prompt,
        explanation=content.explanation,
        name=details.name,
        draft=details.draft,
        exam_only=details.exam_only,
        focus=details.focus or "",
        materials=(Sheet(**material.model_dump()) for material in details.materials),
    )


def set_figure(sheet: Sheet, figure: Figure | None) -> Sheet:
    if figure is None:
        return sheet.update(image="")
    return sheet.update(**{name: str(value) for name, value in figure})


def _own_fields(part: Answerable) -> Sheet:
    match part:
        case OneOf() | SomeOf():
            return _options(part)
        case TrueFalse():
            feedback = {"true_feedback": part.true_feedback, "false_feedback": part.false_feedback}
            return Sheet(answer=str(part.answer).lower(), **feedback)
        case Words():
            answers = (
                Sheet(text=one.text, percent=_percent(one.fraction, 1), feedback=one.feedback)
                for one in part.answers
            )
            return Sheet(answers=answers, case_sensitive=part.case_sensitive, exact=part.exact)
        case Number():
            return _number(part)
        case Gaps():
            return Sheet(
                gaps=(
                    _own_fields(gap).update(kind=gap.kind, weight=write_number(gap.weight))
                    for gap in part.gaps
                )
            )
        case Matching():
            return set_figure(_matching(part), part.figure)
        case Sequencing():
            items, sample = (Sheet(text=text) for text in part.items), str(part.sample or "")
            return Sheet(
                items=items, grading=part.grading, sample=sample, contiguous=part.contiguous
            )
        case ImageAreas():
            areas = (
                Sheet(label=area.label, shapes="\n".join(map(write_shape, area.shapes)))
                for area in part.areas
            )
            distractors = (Sheet(text=text) for text in part.distractors)
            return set_figure(Sheet(areas=areas, distractors=distractors), part.figure)
    raise NotImplementedError(type(part))


def _percent(fraction: float, default: float) -> str:
    return "" if fraction == default else write_percent(fraction)


def _options(part: OneOf | SomeOf) -> Sheet:
    several = isinstance(part, SomeOf)
    ticks = [one.fraction > 0 if several else is_full(one.fraction) for one in part.options]
    right, wrong = (1 / sum(ticks), -1 / sum(ticks)) if several else (1, 0)
    options = (
        Sheet(
            text=option.text,
            correct=correct,
            percent=_percent(option.fraction, right if correct else wrong),
            feedback=option.feedback,
        )
        for option, correct in zip(part.options, ticks, strict=True)
    )
    all_or_nothing = isinstance(part, SomeOf) and part.all_or_nothing
    return Sheet(options=options, shuffle=part.shuffle, all_or_nothing=all_or_nothing)


def _accepted_number(answer: AcceptedNumber) -> Sheet:
    given = [number for number in (answer.value, answer.low, answer.high) if number is not None]
    return Sheet(
        value=" … ".join(map(write_number, given)) or "*",
        tolerance=write_number(answer.tolerance) if answer.tolerance else "",
        low_excluded=answer.low_excluded,
        percent=_percent(answer.fraction, 1),
        feedback=answer.feedback,
    )


def _number(part: Number) -> Sheet:
    return Sheet(
        answers=map(_accepted_number, part.answers),
        point_only=not part.decimal_comma,
        units=(Sheet(name=one.name, multiplier=write_number(one.multiplier)) for one in part.units),
        unit_penalty=_percent(part.unit_penalty, 1 if part.units else 0),
        penalty_of_question=part.unit_penalty_of == "question",
    )


def _matching(part: Matching) -> Sheet:
    def group(number: int) -> str:
        return "" if number == 1 else str(number)

    pairs = (
        Sheet(
            left=pair.left,
            right=pair.right,
            at=write_point(pair.at) if pair.at else "",
            group=group(pair.group),
            feedback=pair.feedback,
        )
        for pair in part.pairs
    )
    distractors = (Sheet(text=one.text, group=group(one.group)) for one in part.distractors)
    return Sheet(pairs=pairs, distractors=distractors, shuffle=part.shuffle)
