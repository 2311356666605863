"""Numbers as authors write them in question files."""

import math

from courselight.errors import InputError
from courselight.i18n import _


def number(text: str) -> float:
    """A comma is a decimal comma, as it is to Moodle."""
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise InputError(_("“%s” stands where a number should.") % text.strip()[:60])
    return value


def written(value: float) -> str:
    """With every digit that it takes to read the same number back."""
    return repr(float(value)).removesuffix(".0")
