"""Items with several responses, each of which earns a share."""

from html import escape, unescape

from courselight.adapters.questions.qti.choices import no_right_answer
from courselight.adapters.questions.qti.item import Item, html_of, strange_rules
from courselight.adapters.questions.safe_xml import Element, text_in
from courselight.errors import InputError
from courselight.i18n import _
from courselight.practice.questions.choices import Option
from courselight.practice.questions.gaps import ChoiceGap, Gap, Gaps, MultipleChoiceGap, TextGap
from courselight.practice.questions.matching import Distractor, Matching, Pair
from courselight.practice.questions.short_answer import Accepted, literally

_ROUNDING = 0.011  # Canvas writes each share with two decimals
_PATTERNS = {"TextInChoices": "%s", "TextEquivalence": "%s", "TextContainsAnswer": "*%s*"}


def blanks(item: Item) -> Gaps:
    """Canvas marks the place of each with its name in square brackets."""
    _refuse_unequal_shares(item)
    prompt, gaps = item.prompt_html, []
    for place, response in enumerate(item.responses, 1):
        name = response.get("ident", "").removeprefix("response_")
        spellings = (f"[{one}]" for one in (name, escape(name), unescape(html_of(response))))
        written = next((one for one in spellings if one in prompt), None)
        if written is None:
            raise InputError(_("Its text has no place for the blank “%s”.") % name[:60])
        # A blank may be called "2", so the markers go in only after all the names are out.
        prompt = prompt.replace(written, f"\ufdd0{place}\ufdd1", 1).replace(written, f"({place})")
        gaps.append(_blank(item, response))
    prompt = item.wording(prompt.replace("\ufdd0", "[[").replace("\ufdd1", "]]"))
    return Gaps(prompt=prompt, explanation=item.explanation, gaps=tuple(gaps))


def matching(item: Item) -> Matching:
    _refuse_unequal_shares(item)
    pairs = []
    offers: dict[frozenset[str], int] = {}  # each list of partners is a group
    for response in item.responses:
        labels, right = item.labels(response), _right(item, response)
        left, partners = item.wording(html_of(response)), {labels.get(one) for one in right}
        if len(partners) > 1:
            raise strange_rules()
        if not left or not (partner := partners.pop()):
            raise InputError(_("A pair that earns marks has an empty side. Fill or delete it."))
        name = response.get("ident", "").removeprefix("response_")
        group = offers.setdefault(frozenset(labels.values()), len(offers) + 1)
        feedback = item.feedback([f"{name}_fb"])
        pairs.append(Pair(left=left, right=partner, group=group, feedback=feedback))
    used = {(pair.group, pair.right) for pair in pairs}
    distractors = tuple(
        Distractor(text=text, group=group)
        for offered, group in offers.items()
        for text in sorted(offered)
        if text and (group, text) not in used
    )
    return Matching(**item.common, pairs=tuple(pairs), distractors=distractors, shuffle=False)


def categories(item: Item) -> Gaps:
    _refuse_unequal_shares(item)
    prompt, gaps = item.prompt_html, []
    for place, response in enumerate(item.responses, 1):
        options = _options(item, response)
        gaps.append(MultipleChoiceGap(options=options, all_or_nothing=True))
        prompt += f"<p>{html_of(response)}: [[{place}]]</p>"
    item.wording.extras.notes.add(
        _(
            "Each category that is wholly right earns its share, as the file says. "
            "Canvas itself may give no marks until all are."
        )
    )
    return Gaps(prompt=item.wording(prompt), explanation=item.explanation, gaps=tuple(gaps))


def _refuse_unequal_shares(item: Item) -> None:
    if item.metadata.get("scoring_algorithm") in ("AllOrNothing", "DeepEquals"):
        raise InputError(_("It earns marks only if every part is right. Here each part would."))
    scoring = [rule for rule in item.rules if rule.points]
    points = [rule.points or 0 for rule in scoring]
    if not points:
        raise no_right_answer()
    spans = ({test.get("respident") for test in rule.test.iter("varequal")} for rule in scoring)
    if max(points) - min(points) > _ROUNDING or any(len(responses) != 1 for responses in spans):
        raise strange_rules()
    if len(item.responses) > 1 and not all(rule.adds for rule in scoring):
        raise strange_rules()


def _right(item: Item, response: Element) -> set[str]:
    ident = response.get("ident", "")
    right = {value for rule in item.rules if rule.earns for value in rule.wanted(ident)}
    if not right:
        raise InputError(_("One of its parts has no right answer."))
    return right


def _options(item: Item, response: Element) -> tuple[Option, ...]:
    labels, right = item.labels(response), _right(item, response)
    return tuple(
        Option(
            text=text,
            fraction=ident in right,
            feedback=item.own_feedback(response.get("ident", ""), ident),
        )
        for ident, text in labels.items()
        if text
    )


def _blank(item: Item, response: Element) -> Gap:
    labels = list(response.iter("response_label"))
    chosen = any(label.get("answer_type") in ("dropdown", "wordbank") for label in labels)
    if chosen or item.type == "multiple_dropdowns_question":
        return ChoiceGap(options=_options(item, response), shuffle=item.shuffles(response))
    # Every listed word is accepted, though the rules name only the first.
    answers = tuple(
        Accepted(
            text=_pattern(label) % literally(text),
            feedback=item.own_feedback(response.get("ident", ""), label.get("ident", "")),
        )
        for label in labels
        if (text := text_in(label, ".//mattext"))
    )
    return TextGap(answers=answers, case_sensitive=item.metadata.get("case_sensitive") == "true")


def _pattern(label: Element) -> str:
    pattern = _PATTERNS.get(label.get("scoring_algorithm", "TextInChoices"))
    if pattern is None:
        raise InputError(_("A blank accepts near misses or a regular expression."))
    return pattern
