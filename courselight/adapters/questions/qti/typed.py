"""Items that are answered with one word or one number."""

from collections.abc import Iterator
from decimal import Decimal

from courselight.adapters.questions import listed
from courselight.adapters.questions.numbers import number
from courselight.adapters.questions.qti.item import (
    GENERAL_FEEDBACK,
    VERDICTS,
    Item,
    Rule,
    strange_rules,
    value_of,
)
from courselight.adapters.questions.safe_xml import Element
from courselight.errors import InputError
from courselight.i18n import _
from courselight.practice.questions.numeric import AcceptedNumber, Numeric
from courselight.practice.questions.short_answer import Accepted, ShortAnswer, literally

_BOUNDS = ("vargte", "vargt", "varlte")


def typed_answer(item: Item) -> ShortAnswer | Numeric:
    earning = [rule for rule in item.rules if rule.earns]
    if not earning:
        raise InputError(_(listed.ESSAY))
    best = max(rule.points or 0 for rule in earning)
    worth = [(rule, (rule.points or 0) / best) for rule in earning]
    response = item.responses[0]
    kinds = {box.get("fibtype", "String") for box in response.iter("render_fib")}
    if item.type == "numerical_question" or response.tag == "response_num" or kinds - {"String"}:
        numbers = (one for rule, fraction in worth for one in _numbers(item, rule, fraction))
        return Numeric(**item.common, answers=tuple(numbers))
    tests = [
        (test, fraction)
        for rule, fraction in worth
        for test in _tests(rule, "varequal", "varsubstring")
    ]
    if any(rule.test.find(".//and/*[2]") is not None for rule in earning):
        raise strange_rules()
    answers = tuple(
        Accepted(
            text=("*%s*" if test.tag == "varsubstring" else "%s") % literally(value_of(test)),
            fraction=fraction,
            feedback=item.own_feedback(response.get("ident", ""), value_of(test)),
        )
        for test, fraction in tests
        if value_of(test)
    )
    case_sensitive = item.metadata.get("case_sensitive") == "true" or any(
        test.get("case") == "Yes" for test, _fraction in tests
    )
    return ShortAnswer(**item.common, answers=answers, case_sensitive=case_sensitive)


def _tests(rule: Rule, *known: str) -> list[Element]:
    tests = [test for test in rule.test.iterdescendants() if test.tag not in ("and", "or")]
    if any(test.tag not in known for test in tests):
        raise strange_rules()
    return tests


def _numbers(item: Item, rule: Rule, fraction: float) -> Iterator[AcceptedNumber]:
    """Canvas writes "exactly this, or between those"."""
    tests = _tests(rule, "varequal", *_BOUNDS)
    exact = [number(value_of(test)) for test in tests if test.tag == "varequal"]
    bounds = sorted((test.tag, number(value_of(test))) for test in tests if test.tag in _BOUNDS)
    own = [name for name in rule.feedback if name not in (GENERAL_FEEDBACK, *VERDICTS)]
    any_number = AcceptedNumber(fraction=fraction, feedback=item.feedback(own))
    match bounds:
        case [("vargte", low), ("varlte", high)] if exact and _halfway(low, high) == exact[0]:
            margin = float(Decimal(str(high)) - Decimal(str(exact[0])))
            yield any_number.model_copy(update={"value": exact.pop(0), "tolerance": margin})
        case [("vargte" | "vargt" as above, low), ("varlte", high)] if low <= high:
            span = {"low": low, "high": high, "low_excluded": above == "vargt"}
            yield (between := any_number.model_copy(update=span))
            exact = [value for value in exact if not between.holds(value)]
        case [] if not any(test.get("margin") or test.get("precision") for test in tests):
            pass
        case _:
            raise strange_rules()
    yield from (any_number.model_copy(update={"value": value}) for value in exact)


def _halfway(low: float, high: float) -> float:
    return float((Decimal(str(low)) + Decimal(str(high))) / 2)
