"""A question as its file lists it, before the slow work of reading it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NoReturn

from courselight.adapters.questions.wording import Extras
from courselight.errors import InputError
from courselight.i18n import N_, _
from courselight.practice.questions.content import Content

ESSAY = N_("It is an essay or an upload, which a person has to mark.")
NO_QUESTION = N_("It is a text that asks for no answer.")
CALCULATED = N_("It is calculated from a formula, with other numbers each time.")
VERDICT_LEFT_OUT = N_("Feedback for any right or any wrong answer is left out.")


@dataclass(frozen=True)
class Listed:
    read: Callable[[Extras], Content]  # raises an `InputError` with the reason, if it is unusable
    place: str
    name: str = ""
    text: str = ""  # tells it from others where the name does not
    topic: str = ""
    id: str = ""
    id_is_universal: bool = False  # no other question anywhere has it
    key: str = ""  # in the bank that exported it
    flags: Mapping[str, bool] = field(default_factory=dict)  # fields of `Details`


def unusable(reason: str) -> Callable[[Extras], NoReturn]:
    def refuse(extras: Extras) -> NoReturn:
        raise InputError(reason)

    return refuse


def unknown_type(name: str) -> InputError:
    return InputError(_("Courselight has no question of the type “%s”.") % name[:60])


def line(number: object) -> str:
    return _("line %s") % number
