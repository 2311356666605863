"""What Moodle XML and GIFT both mean by a category, an order and a list of options."""

import re
from collections.abc import Sequence

from courselight.adapters.questions.numbers import number
from courselight.adapters.questions.wording import Common, Extras
from courselight.i18n import _
from courselight.practice.questions.base import is_full
from courselight.practice.questions.choices import Option
from courselight.practice.questions.numeric import AcceptedNumber
from courselight.practice.questions.order_grading import Grading
from courselight.practice.questions.sequencing import Sequencing

TOPIC_LEVELS = " / "
GRADINGS = {
    "ALL_OR_NOTHING": Grading.ALL_OR_NOTHING,
    "ABSOLUTE_POSITION": Grading.POSITION,
    "RELATIVE_TO_CORRECT": Grading.DISTANCE,
    "RELATIVE_NEXT_EXCLUDE_LAST": Grading.NEXT,
    "RELATIVE_NEXT_INCLUDE_LAST": Grading.NEXT_AND_LAST,
    "RELATIVE_ONE_PREVIOUS_AND_NEXT": Grading.NEIGHBOURS,
    "RELATIVE_ALL_PREVIOUS_AND_NEXT": Grading.ALL_PAIRS,
    "LONGEST_ORDERED_SUBSET": Grading.LONGEST_ORDERED,
    "LONGEST_CONTIGUOUS_SUBSET": Grading.LONGEST_CONTIGUOUS,
}
GRADING_NAMES = GRADINGS | {
    "ABSOLUTE": Grading.POSITION,
    "ABS": Grading.POSITION,
    "RELATIVE": Grading.NEXT,
}

_LEVEL = re.compile(r"(?<!/)/(?!/)")  # a doubled slash is part of a name
_CONTEXT = re.compile(r"\$\w+\$")
_DEFAULT_CATEGORY = "Default for "
_ROUNDED_THIRDS = 0.999


def topic_of(category: str) -> str:
    """Without the levels that Moodle itself puts on top."""
    levels = [level.replace("//", "/").strip() for level in _LEVEL.split(category)]
    levels = [level for level in levels if level and not _CONTEXT.fullmatch(level)]
    if levels[:1] == ["top"]:
        del levels[0]
    if levels and levels[0].startswith(_DEFAULT_CATEGORY):
        levels = levels[1:] or [levels[0].removeprefix(_DEFAULT_CATEGORY)]
    return TOPIC_LEVELS.join(levels)


def adding_up(options: Sequence[Option]) -> tuple[Option, ...]:
    """Three times 33.33% is full marks, as Moodle moves each to its nearest grade."""
    total = sum(option.fraction for option in options if option.fraction > 0)
    if total < _ROUNDED_THIRDS or is_full(total):
        return tuple(options)
    return tuple(
        option.model_copy(update={"fraction": max(option.fraction / total, -1)})
        for option in options
    )


def accepted_number(value: str, tolerance: str, fraction: float, feedback: str) -> AcceptedNumber:
    if value.strip() == "*":
        return AcceptedNumber(fraction=fraction, feedback=feedback)
    margin = abs(number(tolerance.strip() or "0"))
    return AcceptedNumber(
        value=number(value), tolerance=margin, fraction=fraction, feedback=feedback
    )


def ordering(
    common: Common, items: list[str], select: str, count: int, grading: str, extras: Extras
) -> Sequencing:
    if grading not in GRADING_NAMES:
        extras.notes.add(
            _(
                "The file does not say how a partly right order is marked. As in Moodle's own "
                "import, each item that is followed by the right one earns a share."
            )
        )
    some = select not in ("ALL", "EXACT") and count < len(items)
    return Sequencing(
        **common,
        items=tuple(items),
        grading=GRADING_NAMES.get(grading, Grading.NEXT),
        sample=max(count, 2) if some else None,
        contiguous=some and select.startswith("CONTIG"),
    )
