"""GIFT: one question to a paragraph, with its answers in braces."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby

from courselight.adapters.questions import listed
from courselight.adapters.questions.listed import Listed
from courselight.adapters.questions.moodle import rules
from courselight.adapters.questions.moodle.gift_answers import read_answers
from courselight.adapters.questions.moodle.gift_text import GiftText, masked, unmasked
from courselight.adapters.questions.wording import Common, Extras
from courselight.errors import InputError
from courselight.i18n import _
from courselight.practice.questions.content import Content

ANSWERS = re.compile(r"\{\s*(?:[=~#>}]|(?:T|F|TRUE|FALSE)\s*[#}])", re.IGNORECASE)

_CATEGORY = "$CATEGORY:"
_NAME = re.compile(r"::(.*?)::", re.DOTALL)
_ID = re.compile(r"\[id:((?:\\\]|[^\[\]])+)\]")
_EXPORTED = re.compile(r"// question: [1-9]\d*\s+name: (.*)")
_BRACES = re.compile(r"([^{}]*)\{([^{}]*)\}([^{}]*)")


def list_gift(lines: list[str]) -> Iterator[Listed]:
    topic = ""
    announced: Listed | None = None  # by a comment of Moodle's export, and yet to come
    for filled, block in groupby(enumerate(lines, 1), key=lambda line: bool(line[1].strip())):
        comments, body, start = [], [], 0
        for number, line in block if filled else ():
            if (bare := line.strip()).startswith("//"):
                comments.append(bare)
                if exported := _EXPORTED.match(bare):
                    yield from filter(None, [announced])
                    announced = _left_out(exported[1], number, topic)
            elif bare.startswith(_CATEGORY):
                topic = rules.topic_of(bare.removeprefix(_CATEGORY))
            else:
                body.append(bare)
                start = start or number
        if body:
            announced = None
            yield replace(_listed("\n".join(body), "\n".join(comments), start), topic=topic)
    yield from filter(None, [announced])


def _left_out(name: str, number: int, topic: str) -> Listed:
    reason = _("Moodle wrote only its name, as GIFT cannot hold this type. Export as Moodle XML.")
    return Listed(listed.unusable(reason), listed.line(number), name=name, topic=topic)


def _listed(body: str, comments: str, start: int) -> Listed:
    text, name = masked(body), ""
    if named := _NAME.match(text):
        name, text = unmasked(named[1]), text[named.end() :].strip()
    identified = _ID.search(comments)
    return Listed(
        partial(_read, text),
        listed.line(start),
        name=name,
        text=GiftText.bare(text.partition("{")[0]),
        id=identified[1].replace(r"\]", "]").strip() if identified else "",
    )


def _read(text: str, extras: Extras) -> Content:
    if "{" not in text and "}" not in text:
        raise InputError(_(listed.NO_QUESTION))
    parts = _BRACES.fullmatch(text)
    if parts is None:
        raise InputError(
            _(
                r"It needs one { and one } around its answers. Put an empty line between "
                r"questions and none inside one, and write any other brace as \{ or \}."
            )
        )
    before, inside, after = parts.groups()
    answers, _mark, explanation = (
        inside.rpartition("####") if "####" in inside else (inside, "", "")
    )
    if not answers.strip():
        raise InputError(_(listed.ESSAY))
    wording = GiftText.following(before, extras)
    common: Common = {
        "prompt": wording(f"{before}_____{after}" if after else before),
        "explanation": wording.feedback(explanation),
    }
    return read_answers(answers.strip(), common, wording)
