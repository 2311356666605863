"""What Moodle cannot hold of a question, or would mark in another way."""

from functools import lru_cache

from courselight.i18n import _
from courselight.practice.questions.base import is_full
from courselight.practice.questions.choices import SomeOf
from courselight.practice.questions.content import Content
from courselight.practice.questions.gaps import Gaps, MultipleChoiceGap, NumberGap
from courselight.practice.questions.image_areas import ImageAreas

_PERCENTAGES = (0, 5, 10, 20, 25, 30, 40, 50, 60, 70, 75, 80, 90, 100)
_GRADES = (*(one / 100 for one in _PERCENTAGES), 5 / 6, 2 / 3, 1 / 3, 1 / 6, 1 / 7, 1 / 8, 1 / 9)
_NEAR_A_GRADE = 0.00001


def obstacle(content: Content) -> str | None:
    """Why it has to be left out."""
    if isinstance(content, ImageAreas) and any(len(area.shapes) > 1 for area in content.areas):
        return _("Moodle has no area that is made of several shapes.")
    for gap in content.gaps if isinstance(content, Gaps) else ():
        if isinstance(gap, NumberGap) and gap.units:
            return _("Moodle has no units in a gap.")
        if isinstance(gap, MultipleChoiceGap) and not gap.all_or_nothing:
            total = sum(option.fraction for option in gap.options if option.fraction > 0)
            if not is_full(1 / total):
                return _("Moodle has no gap whose right options add up to more than full marks.")
    return None


def difference(content: Content) -> str | None:
    """How Moodle's marks would differ."""
    parts = content.gaps if isinstance(content, Gaps) else (content,)
    if any(isinstance(part, SomeOf) and part.all_or_nothing for part in parts):
        return _("Moodle has no “all or nothing”, and will give marks for some right options.")
    answers = getattr(content, "options", None) or getattr(content, "answers", ())
    if not all(_is_a_grade(abs(answer.fraction)) for answer in answers):
        return _("Moodle lacks one of its percentages. Choose “Nearest grade” when you import it.")
    return None


@lru_cache
def _is_a_grade(fraction: float) -> bool:
    return any(abs(fraction - grade) <= _NEAR_A_GRADE for grade in _GRADES)
