"""From an edit form to a question."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from pydantic import ValidationError

from courselight.errors import InputError
from courselight.i18n import N_, _
from courselight.practice.authoring.notation import (
    read_number,
    read_percent,
    read_point,
    read_shape,
)
from courselight.practice.authoring.sheet import Sheet
from courselight.practice.questions.base import is_full
from courselight.practice.questions.content import Content, read_content
from courselight.practice.questions.details import Details
from courselight.practice.questions.figures import Figure
from courselight.practice.questions.image_areas import Area

Fields = dict[str, Any]

_RANGE = re.compile(r"…|\.{2,3}")
_PLACES = {
    "prompt": N_("Question"),
    "explanation": N_("Explanation"),
    "options": N_("Options"),
    "answers": N_("Accepted answers"),
    "answer": N_("Correct answer"),
    "units": N_("Units"),
    "gaps": N_("Gaps"),
    "pairs": N_("Pairs"),
    "distractors": N_("Distractors"),
    "items": N_("Items"),
    "sample": N_("Items to ask"),
    "figure": N_("Image"),
    "areas": N_("Areas"),
    "materials": N_("Learning material"),
    "name": N_("Name"),
}


def content_of(question_type: str, sheet: Sheet) -> Content:
    """Or an `InputError` that says where the first fault is."""
    with _faults_in_words():
        common = {"prompt": sheet["prompt"], "explanation": sheet["explanation"]}
        if not sheet["prompt"].strip():
            raise InputError(_("Write the question first."))
        return read_content({"type": question_type, **common, **_READERS[question_type](sheet)})


def details_of(sheet: Sheet, item_titles: dict[str, str]) -> Details:
    materials = [
        {"item": row["item"], "title": item_titles.get(row["item"], row["title"])}
        if row["item"]
        else {"url": row["url"].strip(), "title": row["title"]}
        for row in sheet.filled("materials")
    ]
    with _faults_in_words():
        flags = _flags(sheet, "draft", "exam_only")
        named = {"name": sheet["name"], "focus": sheet["focus"] or None, "materials": materials}
        return Details.model_validate(flags | named)


def sketch_of(sheet: Sheet) -> tuple[Figure | None, list[Area]]:
    """As much of the image and its areas as can be drawn while the author is still at work."""
    figure, areas = None, []
    with suppress(ValidationError):
        figure = Figure.model_validate(_figure(sheet))
    for row in sheet.filled("areas"):
        with suppress(InputError, ValidationError):
            areas.append(Area.model_validate(_area(row)))
    return figure, areas


@contextmanager
def _faults_in_words() -> Iterator[None]:
    try:
        yield
    except ValidationError as invalid:
        fault = invalid.errors()[0]
        # The first step is the type of question, which for gaps is also the name of a field.
        steps = fault["loc"][1:] if fault["loc"][:2] == ("gaps", "gaps") else fault["loc"]
        place = " ".join(
            str(step + 1) if isinstance(step, int) else _(_PLACES[step])
            for step in steps
            if isinstance(step, int) or step in _PLACES
        )
        match fault["type"]:
            case "string_too_short":
                cause = _("A text is missing.")
            case "too_short":
                cause = _("Give at least %d.") % fault["ctx"]["min_length"]
            case "too_long":
                cause = _("Give at most %d.") % fault["ctx"]["max_length"]
            case _:
                cause = fault["msg"].removeprefix("Value error, ")
        raise InputError(f"{place}: {cause}" if place else cause) from None


def _flags(sheet: Sheet, *names: str) -> Fields:
    return {name: bool(sheet[name]) for name in names}


def _options(sheet: Sheet, *, several: bool) -> Fields:
    rows, options = sheet.filled("options"), []
    share = 1 / max(sum(bool(row["correct"]) for row in rows), 1)
    right, wrong = (share, -share) if several else (1, 0)
    if len(rows) > 1 and not any(row["correct"] for row in rows):
        raise InputError(_("Tick the correct option."))
    for number, row in enumerate(rows, start=1):
        fraction = read_percent(row["percent"], right if row["correct"] else wrong)
        if bool(row["correct"]) != (fraction > 0 if several else is_full(fraction)):
            raise InputError(_("Option %d: its marks and its “Correct” box disagree.") % number)
        options.append({"text": row["text"], "fraction": fraction, "feedback": row["feedback"]})
    return {"options": options, **_flags(sheet, "shuffle")}


def _one_of(sheet: Sheet) -> Fields:
    return _options(sheet, several=False)


def _some_of(sheet: Sheet) -> Fields:
    return _options(sheet, several=True) | _flags(sheet, "all_or_nothing")


def _true_false(sheet: Sheet) -> Fields:
    if sheet["answer"] not in ("true", "false"):
        raise InputError(_("Say whether the statement is true or false."))
    return {name: sheet[name] for name in ("answer", "true_feedback", "false_feedback")}


def _worth(row: Sheet) -> Fields:
    return {"fraction": read_percent(row["percent"], 1), "feedback": row["feedback"]}


def _words(sheet: Sheet) -> Fields:
    answers = [{"text": row["text"], **_worth(row)} for row in sheet.filled("answers")]
    return {"answers": answers, **_flags(sheet, "case_sensitive", "exact")}


def _interval(row: Sheet) -> Fields:
    if row["value"].strip() == "*":
        return {}
    if len(ends := _RANGE.split(row["value"])) == 2:
        low, high = map(read_number, ends)
        return {"low": low, "high": high, **_flags(row, "low_excluded")}
    value, tolerance = read_number(row["value"]), row["tolerance"].strip(" ±") or "0"
    scale = abs(value) / 100 if tolerance.endswith("%") else 1
    return {"value": value, "tolerance": abs(read_number(tolerance, "%")) * scale}


def _number(sheet: Sheet) -> Fields:
    units = [
        {"name": row["name"], "multiplier": read_number(row["multiplier"].strip() or "1")}
        for row in sheet.filled("units")
    ]
    return {
        "answers": [_interval(row) | _worth(row) for row in sheet.filled("answers")],
        "decimal_comma": not sheet["point_only"],
        "units": units,
        "unit_penalty": read_percent(sheet["unit_penalty"], 1 if units else 0),
        "unit_penalty_of": "question" if sheet["penalty_of_question"] else "answer",
    }


def _gaps(sheet: Sheet) -> Fields:
    readers = {"text": _words, "number": _number, "choice": _one_of, "choices": _some_of}
    gaps = []
    for number, gap in enumerate(sheet.rows("gaps"), start=1):
        try:
            own = readers.get(gap["kind"], _words)(gap)
            weight = read_number(gap["weight"].strip() or "1")
        except InputError as fault:
            raise InputError(f"{_('Gaps')} {number}: {fault}") from None
        gaps.append({"kind": gap["kind"], "weight": weight, **own})
    return {"gaps": gaps}


def _figure(sheet: Sheet) -> Fields | None:
    if not sheet["image"]:
        return None
    return {name: sheet[name] for name in ("image", "width", "height", "alt")}


def _matching(sheet: Sheet) -> Fields:
    pairs = [
        {name: row[name] for name in ("left", "right", "feedback")}
        | {"at": read_point(row["at"]) if row["at"].strip() else None, "group": row["group"] or 1}
        for row in sheet.filled("pairs")
    ]
    distractors = [
        {"text": row["text"], "group": row["group"] or 1} for row in sheet.filled("distractors")
    ]
    shown = {"figure": _figure(sheet), **_flags(sheet, "shuffle")}
    return {"pairs": pairs, "distractors": distractors, **shown}


def _sequencing(sheet: Sheet) -> Fields:
    return {
        "items": [row["text"] for row in sheet.filled("items")],
        "grading": sheet["grading"],
        "sample": sheet["sample"].strip() or None,
        **_flags(sheet, "contiguous"),
    }


def _area(row: Sheet) -> Fields:
    lines = filter(str.strip, row["shapes"].splitlines())
    return {"label": row["label"], "shapes": list(map(read_shape, lines))}


def _image_areas(sheet: Sheet) -> Fields:
    if not sheet["image"]:
        raise InputError(_("Choose the image to answer on."))
    return {
        "figure": _figure(sheet),
        "areas": list(map(_area, sheet.filled("areas"))),
        "distractors": [row["text"] for row in sheet.filled("distractors")],
    }


_READERS: dict[str, Callable[[Sheet], Fields]] = {
    "single_choice": _one_of,
    "multiple_choice": _some_of,
    "true_false": _true_false,
    "short_answer": _words,
    "numeric": _number,
    "gaps": _gaps,
    "matching": _matching,
    "sequencing": _sequencing,
    "image_areas": _image_areas,
}
