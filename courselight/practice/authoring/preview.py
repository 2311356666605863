"""A question as students would see it, while it is being written."""

import re
from dataclasses import dataclass, field
from html import unescape
from random import Random

from courselight.errors import InputError
from courselight.i18n import N_, _
from courselight.practice.authoring.reading import content_of
from courselight.practice.authoring.sheet import Sheet
from courselight.practice.markdown import render_phrase
from courselight.practice.maths import FAULT_CLASS
from courselight.practice.questions.base import Fields
from courselight.practice.questions.content import Content, lacks_description, texts_of

_BAD_FORMULA = re.compile(f'<code class="{FAULT_CLASS}" title="([^"]*)">([^<]*)')
DESCRIBE_IMAGES = N_(
    "Describe each image for students who cannot see it: ![like this](…) in a text, or else under "
    "Description. Until then, the question can be saved only as a draft."
)


@dataclass
class Preview:
    prompt: str
    content: Content | None = None  # None while the form makes no question
    notes: list[str] = field(default_factory=list)
    asked: object = None
    review: object = None  # of the answer that was tried, or else of none
    mark: float | None = None


def preview_of(question_type: str, sheet: Sheet, tried: Fields | None = None) -> Preview:
    try:
        content = content_of(question_type, sheet)
    except InputError as fault:
        return Preview(sheet["prompt"][:50_000], notes=[str(fault)])
    preview = Preview(content.stem, content, _notes(content), content.ask(Random(0)))
    response = {}
    if tried is not None:
        try:
            response = content.read(tried, Random(0))
            preview.mark = content.mark(response)
        except InputError as fault:
            preview.notes.append(str(fault))
    preview.review = content.review(response, Random(0))
    return preview


def _notes(content: Content) -> list[str]:
    html = "".join(map(render_phrase, texts_of(content)))
    notes = [
        _("The formula %(latex)s is shown as typed. %(cause)s")
        % {"latex": unescape(latex), "cause": unescape(cause)}
        for cause, latex in _BAD_FORMULA.findall(html)
    ]
    if lacks_description(content):
        notes.append(_(DESCRIBE_IMAGES))
    return notes
