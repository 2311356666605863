"""The HTML that a question may hold, and a way to change only its words."""

import re
from collections import Counter
from collections.abc import Callable

import nh3

from courselight.practice import maths

_MATHML = """math annotation menclose merror mfrac mi mmultiscripts mn mo mover mpadded mphantom
    mprescripts mroot mrow ms mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder
    munderover semantics"""
_MATHML_ATTRIBUTES = """accent accentunder columnspan depth display displaystyle fence form height
    largeop linethickness lspace mathcolor mathvariant maxsize minsize movablelimits notation
    rowspan rspace scriptlevel separator stretchy symmetric voffset width"""
_HTML = """a abbr b blockquote br caption cite code dd del div dl dt em figcaption figure h1 h2 h3
    h4 h5 h6 hr i img ins kbd li mark ol p pre q s samp small span strike strong sub sup table tbody
    td tfoot th thead tr tt u ul var"""

_CLEANER = nh3.Cleaner(
    tags={*_HTML.split(), *_MATHML.split()},
    attributes={
        "*": {"dir", "lang"},
        "a": {"href"},
        "abbr": {"title"},
        "code": {"title"},
        "img": {"src", "alt", "width", "height"},
        "ol": {"start", "type"},
        "td": {"colspan", "rowspan"},
        "th": {"colspan", "rowspan", "scope"},
        **{tag: set(_MATHML_ATTRIBUTES.split()) for tag in _MATHML.split()},
    },
    allowed_classes={"mtd": maths.CLASSES, "code": {maths.FAULT_CLASS}},
    url_schemes={"http", "https", "mailto", "image"},
    url_relative="deny",
    # Most sites refuse to open inside the LMS's frame.
    set_tag_attribute_values={"a": {"target": "_blank"}},
)

# Enough for what `clean` writes: every attribute is in double quotes, and no text holds a "<".
TAG = re.compile(r'(<(?:[^>"]|"[^"]*")*>)')
# HTML opens each of these again in every later paragraph until it is closed, which multiplies.
_EMPHASIS = re.compile(r"<(/?)(b|big|code|em|font|i|s|small|strike|strong|tt|u)(?=[\s/>])", re.I)
_MOST_UNCLOSED = 20
_TAG_NAME = re.compile(r"<(/?)(\w+)")


def clean(html: str) -> str:
    unclosed: Counter[str] = Counter()
    for closes, name in _EMPHASIS.findall(html):
        unclosed[name.lower()] = max(unclosed[name.lower()] + (-1 if closes else 1), 0)
        if unclosed.total() > _MOST_UNCLOSED:
            return _CLEANER.clean(_EMPHASIS.sub(r"<\1span", html))
    return _CLEANER.clean(html)


def change_words(cleaned: str, change: Callable[[str], str], *, but_in: set[str]) -> str:
    """Pass each stretch of text between tags through `change`, except inside these elements."""
    pieces, depth = TAG.split(cleaned), 0
    for index, piece in enumerate(pieces):
        if index % 2 == 0:
            pieces[index] = piece if depth else change(piece)
        elif (tag := _TAG_NAME.match(piece)) and tag[2] in but_in:
            depth += -1 if tag[1] else 1
    return "".join(pieces)
