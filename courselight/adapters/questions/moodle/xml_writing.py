"""A question as an element of Moodle XML. Its images stay `image:NAME` until they are attached."""

import re
from collections import Counter
from html import escape

from lxml import etree

from courselight.adapters.questions.moodle.cloze_writing import (
    options_of,
    percent,
    value_and_tolerance,
    write_cloze,
)
from courselight.adapters.questions.moodle.rules import GRADINGS
from courselight.adapters.questions.numbers import written
from courselight.adapters.questions.safe_xml import Element
from courselight.practice.markdown import IMAGE_NAME, from_html, to_html, to_plain
from courselight.practice.questions.choices import MultipleChoice, Option, SingleChoice, TrueFalse
from courselight.practice.questions.content import Content
from courselight.practice.questions.figures import Circle, Rectangle, Shape
from courselight.practice.questions.gaps import ChoiceGap, Gaps
from courselight.practice.questions.image_areas import ImageAreas
from courselight.practice.questions.matching import Matching
from courselight.practice.questions.numeric import Numeric
from courselight.practice.questions.sequencing import Sequencing
from courselight.practice.questions.short_answer import ShortAnswer

_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_GRADING_NAMES = {grading: name for name, grading in GRADINGS.items()}
_UNNAMED_MARKER = "\N{BULLET}"


def question_element(content: Content) -> Element:
    if isinstance(content, Matching) and not _moodle_can_match(content):
        content = _as_drop_downs(content)
    element = etree.Element("question")
    prompt = write_cloze(content) if isinstance(content, Gaps) else to_html(content.prompt)
    add_text(element, "questiontext", prompt, format="html")
    _add_html(element, "generalfeedback", content.explanation)
    element.set("type", _add_answers(element, content))
    return element


def add_text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    field = etree.SubElement(parent, tag, attributes)
    add_values(field, text=text)
    return field


def add_values(parent: Element, **values: object) -> None:
    for tag, value in values.items():
        etree.SubElement(parent, tag).text = _NOT_XML.sub(" ", str(value))


def _add_html(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    return add_text(parent, tag, text and to_html(text), format="html", **attributes)


def _add_answer(
    element: Element, text: str, fraction: float, feedback: str, format: str
) -> Element:
    answer = add_text(element, "answer", text, fraction=percent(fraction), format=format)
    _add_html(answer, "feedback", feedback)
    return answer


def _add_answers(element: Element, content: Content) -> str:
    """Returns Moodle's name for the type."""
    match content:
        case SingleChoice() | MultipleChoice():
            single = int(isinstance(content, SingleChoice))
            add_values(element, single=single, shuffleanswers=int(content.shuffle))
            for option in options_of(content):
                _add_answer(element, to_html(option.text), option.fraction, option.feedback, "html")
            return "multichoice"
        case TrueFalse():
            _add_answer(element, "true", content.answer, content.true_feedback, "plain_text")
            _add_answer(element, "false", not content.answer, content.false_feedback, "plain_text")
            return "truefalse"
        case ShortAnswer():
            add_values(element, usecase=int(content.case_sensitive))
            for one in content.answers:
                _add_answer(element, one.text, one.fraction, one.feedback, "plain_text")
            return "shortanswer"
        case Numeric():
            _add_numbers(element, content)
            return "numerical"
        case Gaps():
            return "cloze"
        case Matching() if content.figure:
            add_values(element, file=content.figure.image)
            _add_labels(element, content)
            return "ddimageortext"
        case Matching():
            _add_pairs(element, content)
            return "matching"
        case Sequencing():
            _add_order(element, content)
            return "ordering"
        case ImageAreas():
            add_values(element, file=content.figure.image)
            _add_markers(element, content)
            return "ddmarker"


def _add_numbers(element: Element, content: Numeric) -> None:
    for one in content.answers:
        value, tolerance = value_and_tolerance(one)
        answer = _add_answer(element, value, one.fraction, one.feedback, "plain_text")
        add_values(answer, tolerance=tolerance)
    if content.units:
        units = etree.SubElement(element, "units")
        for unit in content.units:
            row = etree.SubElement(units, "unit")
            add_values(row, multiplier=written(unit.multiplier), unit_name=unit.name)
        graded = (
            {"answer": 1, "question": 2}[content.unit_penalty_of] if content.unit_penalty else 0
        )
        add_values(element, unitgradingtype=graded, unitpenalty=written(content.unit_penalty))


def _partners(content: Matching) -> list[tuple[int, str]]:
    right = [(pair.group, pair.right) for pair in content.pairs]
    return list(dict.fromkeys(right + [(one.group, one.text) for one in content.distractors]))


def _moodle_can_match(content: Matching) -> bool:
    """On an image it needs a place for each pair. Elsewhere it has one list, of bare words."""
    if content.figure:
        return all(pair.at for pair in content.pairs)
    partners = _partners(content)
    one_list = len({group for group, _text in partners}) == 1
    return one_list and not any("<" in to_html(text) for _group, text in partners)


def _as_drop_downs(content: Matching) -> Gaps:
    prompt, gaps = f"<div>{to_html(content.prompt)}</div>".replace("[[", "[\u2060["), []
    if content.figure:
        alt = escape(content.figure.alt).replace("[[", "[\u2060[")
        prompt += f'<p><img src="{content.figure.image}" alt="{alt}"></p>'
    for place, pair in enumerate(content.pairs, 1):
        offered = (text for group, text in _partners(content) if group == pair.group)
        options = tuple(
            Option(text=text, fraction=1)
            if text == pair.right
            else Option(text=text, feedback=pair.feedback)
            for text in offered
        )
        gaps.append(ChoiceGap(options=options))
        left = to_html(pair.left).replace("[[", "[\u2060[") or place
        prompt += f"<div>{left} [[{place}]]</div>"
    return Gaps.model_construct(
        prompt=from_html(prompt), explanation=content.explanation, gaps=tuple(gaps)
    )


def _add_pairs(element: Element, content: Matching) -> None:
    add_values(element, shuffleanswers=int(content.shuffle))
    rows = [(pair.left, pair.right) for pair in content.pairs]
    for left, right in rows + [("", one.text) for one in content.distractors]:
        add_text(_add_html(element, "subquestion", left), "answer", to_html(right))


def _add_labels(element: Element, content: Matching) -> None:
    add_values(element, shuffleanswers="")
    partners = _partners(content)
    groups = sorted({group for group, _text in partners})
    for place, (group, text) in enumerate(partners, 1):
        image = IMAGE_NAME.search(text)
        drag = add_text(element, "drag", to_plain(text) if image else to_html(text))
        add_values(drag, no=place, draggroup=groups.index(group) + 1, infinite="")
        if image:
            add_values(drag, file=image[0])
    for place, pair in enumerate(content.pairs, 1):
        x, y = map(round, pair.at or (0, 0))
        choice = partners.index((pair.group, pair.right)) + 1
        drop = add_text(element, "drop", to_plain(pair.left))
        add_values(drop, no=place, choice=choice, xleft=x, ytop=y)


def _add_order(element: Element, content: Sequencing) -> None:
    some = "CONTIGUOUS" if content.contiguous else "RANDOM"
    add_values(
        element,
        layouttype="VERTICAL",
        selecttype=some if content.sample else "ALL",
        selectcount=content.sample or len(content.items),
        gradingtype=_GRADING_NAMES[content.grading],
        numberingstyle="none",
        shownumcorrect=1,  # without it, Moodle makes up hints that it then fails to save
    )
    for place, item in enumerate(content.items, 1):
        _add_html(element, "answer", item, fraction=str(place))


def _add_markers(element: Element, content: ImageAreas) -> None:
    counts = Counter(content.labels)
    for place, (label, count) in enumerate(counts.items(), 1):
        add_values(add_text(element, "drag", label or _UNNAMED_MARKER), no=place, noofdrags=count)
    for place, area in enumerate(content.areas, 1):
        shape, choice = area.shapes[0], list(counts).index(area.label) + 1
        drop = etree.SubElement(element, "drop")
        add_values(drop, no=place, shape=shape.kind, coords=_coordinates(shape), choice=choice)


def _coordinates(shape: Shape) -> str:
    """Moodle takes whole pixels."""
    if isinstance(shape, Circle):
        return f"{round(shape.x)},{round(shape.y)};{max(round(shape.radius), 1)}"
    if isinstance(shape, Rectangle):
        width, height = (max(round(side), 1) for side in (shape.width, shape.height))
        return f"{round(shape.x)},{round(shape.y)};{width},{height}"
    return ";".join(f"{round(x)},{round(y)}" for x, y in shape.points)
