"""Reading a number, and the unit beside it, as people type them."""

import math
import re
from typing import NamedTuple

_TIMES_TEN = re.compile(r"(?<=\d)[x*\u00d7\u00b7]10(?:\^|\*\*)(?=[+-]?\d)")
_QUANTITY = re.compile(
    r"(?P<before>[^\d.,+\-<>≤≥√π(]*)"
    r"(?P<sign>[+-]?)(?P<digits>[.,]?\d[\d.,']*+)(?P<power>[eE][+-]?\d++)?+"
    r"(?P<after>(?![-+*/^:x\u00d7]?[\d(√π²³!]).*)"  # "1/2" is not one, in the unit "/2"
)
_PLAIN = re.compile(r"\d+\.?\d*|\.\d+")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}(?:\.\d*)?")
_SWAPPED = str.maketrans(",.", ".,")


class Quantity(NamedTuple):
    readings: list[float]  # two for "1,500", which means different things in different countries
    unit: str


def read_quantity(text: str, *, decimal_comma: bool = True) -> Quantity | None:
    compact = "".join(text.split()).replace("\u2212", "-").replace("\u2013", "-")
    found = _QUANTITY.fullmatch(_TIMES_TEN.sub("e", compact))
    if found is None or (found["before"] and found["after"]):
        return None
    digits = found["digits"].replace("'", "")
    spellings = [digits]
    if decimal_comma and "," in digits:
        spellings.append(digits.translate(_SWAPPED))
    numbers = [
        float(found["sign"] + spelling.replace(",", "") + (found["power"] or ""))
        for spelling in spellings
        if _PLAIN.fullmatch(spelling) or _GROUPED.fullmatch(spelling)
    ]
    readings = list(filter(math.isfinite, numbers))
    return Quantity(readings, found["before"] or found["after"]) if readings else None


def write_number(value: float) -> str:
    return f"{value:.15g}"
