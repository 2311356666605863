"""Why a course is suggested, in words. Pages read this."""

from enum import StrEnum

from courselight.i18n import N_, _


class Reason(StrEnum):
    FOLLOWS = "follows"
    TOGETHER = "together"
    ALIKE = "alike"
    CATEGORY = "category"
    POPULAR_NOW = "popular_now"
    POPULAR = "popular"
    AVAILABLE = "available"
    PINNED = "pinned"
    INTEREST = "interest"
    LIKE_SAVED = "like_saved"


_WORDS = {
    Reason.FOLLOWS: N_("Often taken after %(course)s"),
    Reason.TOGETHER: N_("Often taken by students of %(course)s"),
    Reason.ALIKE: N_("Its title or description is close to that of %(course)s"),
    Reason.CATEGORY: N_("In %(category)s, like %(course)s"),
    Reason.POPULAR_NOW: N_("Among the most chosen courses lately"),
    Reason.POPULAR: N_("Among the most chosen courses"),
    Reason.AVAILABLE: N_("A course that you have not taken yet"),
    Reason.PINNED: N_("Suggested by the instructor of %(course)s"),
    Reason.INTEREST: N_("In %(category)s, which you named as an interest"),
    Reason.LIKE_SAVED: N_("Related to %(course)s, which you saved"),
}


def describe(reason: Reason, course: str | None, category: str | None) -> str:
    """`course` is the title that the reason rests on; `category` is the suggested course's."""
    return _(_WORDS[reason]) % {"course": course, "category": category}
