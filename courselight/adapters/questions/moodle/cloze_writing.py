"""Gaps as Moodle's embedded answers."""

import re
from collections.abc import Iterable, Sequence

from courselight.adapters.questions.numbers import written
from courselight.practice.markdown import to_html
from courselight.practice.questions.choices import OneOf, Option, SomeOf
from courselight.practice.questions.gaps import MARKER, Gap, Gaps, NumberGap, TextGap
from courselight.practice.questions.numeric import AcceptedNumber

_SYNTAX = re.compile(r"[&~#{}\\]")
_LIKE_A_GAP = re.compile(r"\{(?=\d*:[A-Z_]+:|#\d)")
_FINEST_WEIGHT = 6  # decimals
_JUST_ABOVE = 1e-12


def write_cloze(content: Gaps) -> str:
    weights = _whole([gap.weight for gap in content.gaps])
    gaps = {
        str(place): f"{{{weight}:{_kind(gap)}:{'~'.join(_answers(gap))}}}"
        for place, (gap, weight) in enumerate(zip(content.gaps, weights, strict=True), 1)
    }
    prompt = _LIKE_A_GAP.sub("&#123;", to_html(content.prompt))
    return MARKER.sub(lambda marker: gaps.get(marker[1], marker[0]), prompt)


def percent(fraction: float) -> str:
    return f"{fraction * 100:.7f}".rstrip("0").removesuffix(".")


def value_and_tolerance(answer: AcceptedNumber) -> tuple[str, str]:
    if answer.value is not None:
        return written(answer.value), written(answer.tolerance)
    if answer.low is None or answer.high is None:
        return "*", "0"
    low, high = answer.low, answer.high
    if answer.low_excluded:
        low += _JUST_ABOVE * max(abs(low), abs(high))
    return written(low / 2 + high / 2), written(max(high / 2 - low / 2, 0))


def options_of(question: OneOf | SomeOf) -> Sequence[Option]:
    """For all or nothing, the nearest that Moodle has: any wrong option loses everything."""
    if not (isinstance(question, SomeOf) and question.all_or_nothing):
        return question.options
    share = 1 / sum(option.fraction > 0 for option in question.options)
    return [
        option.model_copy(update={"fraction": share if option.fraction > 0 else -1})
        for option in question.options
    ]


def _whole(weights: list[float]) -> list[int]:
    """Moodle's weights are whole numbers."""
    decimals = next(
        (places for places in range(_FINEST_WEIGHT) if all(round(w, places) == w for w in weights)),
        None,
    )
    scale = 10**_FINEST_WEIGHT / max(weights) if decimals is None else 10**decimals
    scale = min(scale, 10**_FINEST_WEIGHT / max(weights))
    return [round(weight * scale) for weight in weights]


def _kind(gap: Gap) -> str:
    if isinstance(gap, TextGap):
        return "SHORTANSWER_C" if gap.case_sensitive else "SHORTANSWER"
    if isinstance(gap, NumberGap):
        return "NUMERICAL"
    if isinstance(gap, SomeOf):
        return "MULTIRESPONSE_S" if gap.shuffle else "MULTIRESPONSE"
    if any("<" in to_html(option.text) for option in gap.options):  # no drop-down shows markup
        return "MULTICHOICE_VS" if gap.shuffle else "MULTICHOICE_V"
    return "MULTICHOICE_S" if gap.shuffle else "MULTICHOICE"


def _answers(gap: Gap) -> Iterable[str]:
    if isinstance(gap, TextGap):
        texts = [(one.text, one.fraction, one.feedback) for one in gap.answers]
    elif isinstance(gap, NumberGap):
        texts = [
            (":".join(value_and_tolerance(one)).replace("*:0", "*"), one.fraction, one.feedback)
            for one in gap.answers
        ]
    else:
        texts = [(to_html(one.text), one.fraction, one.feedback) for one in options_of(gap)]
    for text, fraction, feedback in texts:
        said = f"#{_escaped(to_html(feedback))}" if feedback else ""
        yield f"%{percent(fraction)}%{_escaped(text)}{said}"


def _escaped(text: str) -> str:
    """Moodle decodes entities once it has taken the gap apart."""
    return _SYNTAX.sub(lambda sign: f"&#{ord(sign[0])};", text)
