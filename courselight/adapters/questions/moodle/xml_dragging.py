"""Moodle's drag-and-drop questions, as ones that a keyboard can answer."""

import re
from collections import Counter
from html import escape

from courselight.adapters.questions.moodle.xml_fields import Source, written_in
from courselight.adapters.questions.numbers import number
from courselight.adapters.questions.safe_xml import Element, text_in
from courselight.adapters.questions.wording import AUTO, Wording, from_base64
from courselight.errors import InputError
from courselight.i18n import _
from courselight.practice.markdown import from_html
from courselight.practice.questions.base import MOST_PARTS
from courselight.practice.questions.choices import Option
from courselight.practice.questions.figures import Circle, Figure, Polygon, Rectangle, Shape
from courselight.practice.questions.gaps import ChoiceGap, Gaps
from courselight.practice.questions.image_areas import Area, ImageAreas
from courselight.practice.questions.matching import Distractor, Matching, Pair

_PLACE = re.compile(r"\[\[(\d{1,9})\]\]")


def words_into_text(source: Source) -> Gaps:
    """`[[3]]` is a gap for the third word, and offers every word of that one's group."""
    wording = Wording(source.extras, AUTO)
    words = {
        str(place): (text_in(word, "group", "1"), wording(written_in(word)))
        for place, word in enumerate(source.element.iterchildren("dragbox", "selectoption"), 1)
    }
    shuffle = source.flag("shuffleanswers", default=True)
    gaps: list[ChoiceGap] = []

    def add_gap(place: re.Match[str]) -> str:
        if place[1] not in words:
            raise _no_such_choice(place[1])
        if len(gaps) == MOST_PARTS:
            raise InputError(_("It has more than %d gaps.") % MOST_PARTS)
        group, right = words[place[1]]
        offered = dict.fromkeys(text for own, text in words.values() if own == group and text)
        options = tuple(Option(text=text, fraction=text == right) for text in offered)
        gaps.append(ChoiceGap(options=options, shuffle=shuffle))
        return f"[[{len(gaps)}]]"

    prompt = source.prompt_wording(_PLACE.sub(add_gap, source.written_prompt))
    return Gaps(prompt=prompt, explanation=source.explanation, gaps=tuple(gaps))


def labels_onto_image(source: Source) -> Matching:
    drags = {
        text_in(drag, "no"): Distractor(
            text=_label(drag, source), group=int(number(text_in(drag, "draggroup", "1")))
        )
        for drag in source.element.iterfind("drag")
    }
    pairs, used = [], set()
    for drop in source.element.iterfind("drop"):
        choice = text_in(drop, "choice")
        if choice not in drags:
            raise _no_such_choice(choice)
        used.add(choice)
        left, right = Wording(source.extras, AUTO)(written_in(drop)), drags[choice]
        at = number(text_in(drop, "xleft")), number(text_in(drop, "ytop"))
        # Moodle gives a zone's text to screen readers only, so some authors put the answer there.
        telling = left.casefold() == right.text.casefold()
        pairs.append(Pair(left="" if telling else left, right=right.text, group=right.group, at=at))
    return Matching(
        **source.common,
        figure=_background(source),
        pairs=tuple(pairs),
        distractors=tuple(drag for choice, drag in drags.items() if choice not in used),
        shuffle=False,
    )


def markers_onto_image(source: Source) -> ImageAreas:
    drags = {text_in(drag, "no"): drag for drag in source.element.iterfind("drag")}
    areas, wanted = [], Counter[str]()
    for drop in source.element.iterfind("drop"):
        choice = text_in(drop, "choice")
        if choice not in drags:
            raise _no_such_choice(choice)
        wanted[choice] += 1
        areas.append(Area(label=written_in(drags[choice]), shapes=(_shape(drop),)))
    spare = []
    for choice, drag in drags.items():
        offered = min(int(number(text_in(drag, "noofdrags", "1"))), MOST_PARTS + 1)
        spare += [written_in(drag)] * (max(offered, 1) - wanted[choice])
    return ImageAreas(
        **source.common, figure=_background(source), areas=tuple(areas), distractors=tuple(spare)
    )


def _label(drag: Element, source: Source) -> str:
    if data := text_in(drag, "file"):
        picture = source.extras.picture(from_base64(data))
        return from_html(f'<img src="{picture.reference}" alt="{escape(written_in(drag))}">')
    return Wording(source.extras, AUTO)(written_in(drag))


def _background(source: Source) -> Figure:
    data = text_in(source.element, "file")
    if not data:
        raise InputError(_("Its background image is not in the file."))
    return source.extras.picture(from_base64(data)).figure()


def _shape(drop: Element) -> Shape:
    kind, coordinates = text_in(drop, "shape"), text_in(drop, "coords")
    match kind, [number(part) for part in re.split("[,;]", coordinates)]:
        case "circle", [x, y, radius]:
            return Circle(x=x, y=y, radius=radius)
        case "rectangle", [x, y, width, height]:
            return Rectangle(x=x, y=y, width=width, height=height)
        case "polygon", corners if len(corners) % 2 == 0:
            return Polygon(points=tuple(zip(corners[::2], corners[1::2], strict=True)))
    raise InputError(_("“%s” does not describe an area.") % f"{kind} {coordinates}"[:60])


def _no_such_choice(choice: str) -> InputError:
    return InputError(_("It refers to choice %s, which it does not have.") % choice[:20])
