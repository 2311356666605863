"""A question's right answer, in words."""

from collections.abc import Iterator

from courselight.practice.questions.base import Answerable, is_full
from courselight.practice.questions.choices import OneOf, SomeOf
from courselight.practice.questions.gaps import Gaps
from courselight.practice.questions.image_areas import ImageAreas
from courselight.practice.questions.matching import Matching
from courselight.practice.questions.numeric import Number
from courselight.practice.questions.sequencing import Sequencing
from courselight.practice.questions.short_answer import Words


def right_answers(question: Answerable) -> Iterator[str]:
    """As Markdown. "True" and "false" say nothing of the subject, and are left out."""
    match question:
        case OneOf():
            yield from (option.text for option in question.options if is_full(option.fraction))
        case SomeOf():
            yield from (option.text for option in question.options if option.fraction > 0)
        case Words() | Number():
            yield question.expected
        case Gaps():
            for gap in question.gaps:
                yield from right_answers(gap)
        case Matching():
            for pair in question.pairs:
                yield from (pair.left, pair.right)
        case Sequencing():
            yield from question.items
        case ImageAreas():
            yield from (area.label for area in question.areas)
