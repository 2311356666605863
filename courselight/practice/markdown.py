"""Authors' text as HTML that is safe to put in a page.

A text is Markdown, unless it begins with `<html>`, as imported HTML does. Both may hold LaTeX, and
images of the course as `image:NAME`.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from html import escape, unescape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup

from courselight.i18n import _
from courselight.practice.line_maths import with_maths_in_line
from courselight.practice.markup import TAG, change_words, clean
from courselight.practice.maths import to_mathml

IMAGE_PATH = "/images/"
IMAGE_NAME = re.compile(r"image:([0-9a-f]{64})")

_OPENING, _CLOSING = "<html>", "</html>"
# Each stops at the next opening, so that unclosed ones cost no more than their length.
_FORMULA = re.compile(
    r"\\\((?P<inline>(?:(?!\\\().)+?)\\\)|\\\[(?P<block>(?:(?!(?<!\\)\\\[).)+?)\\\]"
    r"|\$\$(?P<either>.+?)\$\$",
    re.DOTALL,
)
# With no space inside the signs and no digit outside them, so that "$5 or $6" stays as it is.
_IN_DOLLARS = re.compile(r"(?<![\d$])\$(?!\s)(?P<inline>(?:[^$\\]|\\.)++)(?<!\s)\$(?!\d)")
_SMALL_TAG = re.compile(r"</?su[bp]>|<br ?/?>")
_ANY_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_ATTRIBUTE = re.compile(r'(\w+)="([^"]*)"')
_UNDESCRIBED = re.compile(r'(<img[^<>]*) alt="\s*"')
_LONE_PARAGRAPH = re.compile(r"<p(?: dir=\"ltr\")?>((?:(?!<p[ >]).)*?)(?:<br>)?</p>", re.DOTALL)
_MORE_THAN_WORDS = re.compile(r"<(?:math|img|su[bp]|table|pre)\b")
_MAY_BE_MARKUP = re.compile(r"[\n\0\\`*_\[<&~$]")
_BREAK = re.compile(r"</?(?:br|p|div|li|t[dh]|h\d|d[dt])\b")


def render(source: str) -> Markup:
    return _owning_up(_blocks(source))


def render_phrase(source: str) -> Markup:
    """For an option, where a single line such as "> 5" or "- 3" is no quotation or list."""
    return _owning_up(_phrase(source))


def has_undescribed_image(source: str) -> bool:
    return bool(IMAGE_NAME.search(source) and _UNDESCRIBED.search(_phrase(source)))


def to_plain(source: str) -> str:
    """The words alone, on one line: for searches and exports. Formulas stay LaTeX."""
    if _MAY_BE_MARKUP.search(source):
        words = unescape(TAG.sub(_as_words, to_html(source)))
        source = _FORMULA.sub(_latex, words)
    return " ".join(source.split())


def to_line(source: str) -> str:
    """The same for people to read, in lists and labels. Formulas become plain characters."""
    if _MAY_BE_MARKUP.search(source):
        html = with_maths_in_line(_with_mathml(to_html(source)))
        source = unescape(TAG.sub(_as_words, html))
    return " ".join(source.split())


def is_only_words(source: str) -> bool:
    """Whether it loses nothing in a drop-down, which can show no formula, image or subscript."""
    return not _MORE_THAN_WORDS.search(render_phrase(source))


def to_html(source: str) -> str:
    """For an export: formulas stay LaTeX, and images stay `image:NAME`."""
    if is_html(source):
        return clean(_inside(source))
    if source.isprintable() and ">" not in source and not _MAY_BE_MARKUP.search(source):
        return source.strip()
    write = _KEEPING_LATEX.render if "\n" in source else _KEEPING_LATEX.renderInline
    return clean(write(source)).strip()


def is_html(source: str) -> bool:
    return source.startswith(_OPENING)


def from_html(html: str) -> str:
    """The text to store for this HTML: cleaned, and as bare words where those show the same."""
    cleaned = clean(html).strip()
    if lone := _LONE_PARAGRAPH.fullmatch(cleaned):
        cleaned = lone[1].strip()
    words = " ".join(unescape(cleaned).split())
    if "<" not in cleaned and _shows_as_typed(words):
        return words
    return f"{_OPENING}{cleaned}{_CLOSING}"


def from_markdown(text: str) -> str:
    """The text to store for Markdown that, unlike ours, may hold any HTML."""
    if _ANY_TAG.search(_SMALL_TAG.sub("", text)):
        return from_html(_WITH_HTML.render(text))
    return text.strip()


@lru_cache(maxsize=16_384)
def _blocks(source: str) -> Markup:
    return _finish(_from_html(source) if is_html(source) else _PARSER.render(source))


@lru_cache(maxsize=32_768)
def _phrase(source: str) -> Markup:
    if "\n" in source or is_html(source):
        return _blocks(source)
    return _finish(_PARSER.renderInline(source))


def _owning_up(html: Markup) -> Markup:
    """A screen reader passes over an image whose `alt` is empty, as if nothing were missing."""
    if "<img" not in html:
        return html
    stand_in = escape(_("An image with no description"))
    return Markup(_UNDESCRIBED.sub(lambda found: f'{found[1]} alt="{stand_in}"', html))


def _shows_as_typed(words: str) -> bool:
    shown = unescape(_KEEPING_LATEX.render(words))
    return not words or (shown == f"<p>{words}</p>\n" and not is_html(words))


def _inside(source: str) -> str:
    return source.removeprefix(_OPENING).removesuffix(_CLOSING)


def _from_html(source: str) -> str:
    return _with_mathml(clean(_inside(source)))


def _with_mathml(cleaned: str) -> str:
    return change_words(cleaned, _with_formulas, but_in={"code", "pre", "math"})


def _with_formulas(text: str) -> str:
    def convert(found: re.Match[str]) -> str:
        alone = found["either"] is not None and found[0] == text.strip()
        latex = unescape(_latex(found))
        return to_mathml(latex.replace("\xa0", " "), display=alone or bool(found["block"]))

    return _FORMULA.sub(convert, text)


def _finish(html: str) -> Markup:
    return Markup(TAG.sub(_place_image, clean(html)))


def _place_image(tag: re.Match[str]) -> str:
    if not tag[0].startswith("<img"):
        return tag[0]
    attributes = dict(_ATTRIBUTE.findall(tag[0]))
    address, alt = attributes.get("src", ""), attributes.setdefault("alt", "")
    if stored := IMAGE_NAME.fullmatch(address):
        attributes["src"] = IMAGE_PATH + stored[1]
        return "<img" + "".join(f' {name}="{value}"' for name, value in attributes.items()) + ">"
    label = escape(unescape(alt or address))
    # Loading it from another site would tell that site who is studying what.
    if address.startswith(("http:", "https:")):
        return f'<a href="{address}" target="_blank" rel="noopener noreferrer">{label}</a>'
    return label


def _as_words(tag: re.Match[str]) -> str:
    if tag[0].startswith("<img"):
        return f" {dict(_ATTRIBUTE.findall(tag[0])).get('alt', '')} "
    return " " if _BREAK.match(tag[0]) else ""


def _read_formula(state: StateInline, silent: bool) -> bool:
    found = _FORMULA.match(state.src, state.pos, state.posMax)
    found = found or _IN_DOLLARS.match(state.src, state.pos, state.posMax)
    if found and not silent:
        token = state.push("formula", "math", 0)
        token.content, token.info = _latex(found), found.lastgroup or ""
    state.pos = found.end() if found else state.pos
    return found is not None


def _read_formula_block(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """One on lines of its own, which may begin as a list or a heading would."""
    found = _FORMULA.match(state.src, state.bMarks[first] + state.tShift[first])
    if found is None or found["inline"]:
        return False
    last = first + found[0].count("\n")
    if last >= end or state.src[found.end() : state.eMarks[last]].strip():
        return False
    if not silent:
        token = state.push("formula", "math", 0)
        token.content = state.getLines(first, last + 1, state.blkIndent, False).strip()[2:-2]
        token.info, state.line = "block", last + 1
    return True


def _read_small_tag(state: StateInline, silent: bool) -> bool:
    found = _SMALL_TAG.match(state.src, state.pos, state.posMax)
    if found and not silent:
        state.push("html_inline", "", 0).content = found[0]
    state.pos = found.end() if found else state.pos
    return found is not None


def _latex(found: re.Match[str]) -> str:
    return found[found.lastindex or 0]


def _parser(*, html: bool, keep_latex: bool) -> MarkdownIt:
    def write_formula(_renderer: Any, tokens: Sequence[Token], index: int, *_rest: Any) -> str:
        latex, display = tokens[index].content.strip(), tokens[index].info == "block"
        if keep_latex:
            return escape(rf"\[{latex}\]" if display else rf"\({latex}\)", quote=False)
        return to_mathml(latex, display=display)

    parser = MarkdownIt("commonmark", {"html": html}).enable(["table", "strikethrough"])
    # A link that is defined once and used often would make a page of 150 MB from one text.
    parser.disable("reference")
    parser.inline.ruler.before("escape", "formula", _read_formula)
    parser.inline.ruler.before("escape", "small_tag", _read_small_tag)
    parser.block.ruler.before("fence", "formula", _read_formula_block, {"alt": ["paragraph"]})
    parser.add_render_rule("formula", write_formula)
    return parser


# Without HTML, text such as `List<String>` stays as it was typed.
_PARSER = _parser(html=False, keep_latex=False)
_KEEPING_LATEX = _parser(html=False, keep_latex=True)
_WITH_HTML = _parser(html=True, keep_latex=True)
