"""A source's text as ours: cleaned, with its images and formulas."""

import binascii
import re
from base64 import b64decode
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from html import escape, unescape
from typing import TypedDict
from urllib.parse import unquote

from courselight.adapters.questions.limits import LONGEST_WORDING, MOST_HTML_TAGS
from courselight.errors import InputError
from courselight.i18n import N_, _
from courselight.practice.markdown import from_html, from_markdown
from courselight.practice.questions.pictures import Picture, read_picture

HTML, MARKDOWN, PLAIN = "html", "markdown", "plain_text"
AUTO = "moodle_auto_format"  # HTML in which a line break is one

Files = Callable[[str], bytes | None]  # by the address that a text gives

_REMOTE = N_("An image on another site is shown as a link.")
_LOST_IN_FEEDBACK = N_("An image or a recording in the feedback is left out.")

# Most texts are such, and need neither cleaning nor a trial as Markdown. "1. a" would be a list.
_ORDINARY = re.compile(r"(?!\d+[.)](?: |$))[^\W_](?:[^\W_]|[ ,.;:?!'()%/=+-])*+")
_IMAGE = re.compile(r"""<img\b(?:[^<>"']|"[^"]*"|'[^']*')*+>""", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""(?<![\w-])([\w-]++)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
_MARKDOWN_IMAGE = re.compile(r"!\[([^\[\]]*)\]\(([^()\s]+)[^()]*+\)")
_PLAYED = re.compile(r"<(?:audio|video|iframe|object|embed|svg|applet)\b", re.IGNORECASE)
_ATTACHED = re.compile(r"""href=["']?(?:@@PLUGINFILE@@|(?:\$|%24)IMS.CC.FILE)""")
_MARKUP = re.compile(
    r"</[a-z]\w*>|<(?:br|hr|p|li)\s*/?>|<(?:img|p|div|span)\s+[\w-]+=|&(?:#\d+|[a-z]+);", re.I
)
_FORMULA = re.compile(r"\\\((?:(?!\\\().)+?\\\)|\\\[(?:(?!\\\[).)+?\\\]|\$\$.+?\$\$", re.DOTALL)
_EDITORS_LITTER = re.compile(r"<br\s*/?>|</?span\b[^<>]*>|\n")
_MATHML_PREFIX = re.compile(r"(</?)(?:m|mml):")
_WRAPPED = re.compile(r"<div>((?:(?!</?div).)*)</div>", re.DOTALL)  # Canvas does it to every text


class Common(TypedDict):
    """What every type of question has."""

    prompt: str
    explanation: str


@dataclass
class Extras:
    """What comes to light while one question is read."""

    decoded: dict[bytes, Picture]  # shared by the file, in which one image may occur many times
    notes: set[str] = field(default_factory=set)

    def picture(self, data: bytes) -> Picture:
        if data not in self.decoded:
            self.decoded[data] = read_picture(data)
        return self.decoded[data]


@dataclass(frozen=True)
class Wording:
    extras: Extras
    format: str = HTML
    files: Files = lambda address: None
    vital: bool = True  # whether the question is unusable without its images

    def __call__(self, text: str) -> str:
        text = text.strip()
        if not text:
            return ""
        format = self.format
        words = text[3:-4] if format == HTML and text[:3] + text[-4:] == "<p></p>" else text
        if _ORDINARY.fullmatch(words) and "  " not in words and not words.endswith(" "):
            return words
        if format == PLAIN or (format == AUTO and not _MARKUP.search(text)):
            text = escape(text, quote=False)
        elif "<" in text or format == MARKDOWN:
            text = self._with_images(text)
        if len(text) > LONGEST_WORDING or text.count("<") > MOST_HTML_TAGS:
            raise InputError(_("One of its texts is too long, or has too much markup."))
        return _stored(text, format)

    def feedback(self, text: str) -> str:
        return replace(self, vital=False)(text) if text else ""

    def picture(self, address: str) -> Picture:
        inline = address.startswith("data:")
        data = from_base64(address.partition(",")[2]) if inline else self.files(address)
        name = "…" if inline else unquote(address.partition("?")[0]).rpartition("/")[2][:100]
        if data is None:
            raise InputError(_("Its image “%s” is not in the file.") % name)
        try:
            return self.extras.picture(data)
        except InputError as error:
            reason = _("Its image “%(name)s” cannot be used. %(cause)s")
            raise InputError(reason % {"name": name, "cause": error}) from None

    def _with_images(self, text: str) -> str:
        if _PLAYED.search(text) or _ATTACHED.search(text):
            self._lose(InputError(_("It needs a recording, a drawing (SVG) or an attached file.")))
        if self.format == MARKDOWN:
            text = _MARKDOWN_IMAGE.sub(lambda one: f"![{one[1]}]({self._address(one[2])})", text)
        return _IMAGE.sub(self._image, text)

    def _image(self, tag: re.Match[str]) -> str:
        given = {
            name.lower(): unescape("".join(value)) for name, *value in _ATTRIBUTE.findall(tag[0])
        }
        source = given.get("src", "")
        # Canvas shows a formula as an image, whose address is the LaTeX, encoded twice.
        drawn = unquote(unquote(source.partition("/equation_images/")[2].partition("?")[0]))
        if latex := given.get("data-equation-content") or drawn:
            return rf"\({escape(latex, quote=False)}\)"
        given["src"] = self._address(source)
        kept = (name for name in ("src", "alt", "width", "height") if name in given)
        return "<img" + "".join(f' {name}="{escape(given[name])}"' for name in kept) + ">"

    def _address(self, source: str) -> str:
        if source.startswith(("http://", "https://")):
            self.extras.notes.add(_(_REMOTE))
            return source
        try:
            return self.picture(source).reference
        except InputError as error:
            self._lose(error)
            return ""

    def _lose(self, error: InputError) -> None:
        if self.vital:
            raise error
        self.extras.notes.add(_(_LOST_IN_FEEDBACK))


def from_base64(text: str) -> bytes:
    try:
        return b64decode(text)
    except (binascii.Error, ValueError):
        raise InputError(_("An image in it is damaged.")) from None


@lru_cache(maxsize=1024)
def _stored(text: str, format: str) -> str:
    if format == MARKDOWN:
        return from_markdown(text)
    text = _FORMULA.sub(_in_one_piece, _MATHML_PREFIX.sub(r"\1", text))
    if format != HTML:
        text = re.sub(r"(?<!>)\n", "<br>", text)
    return from_html(wrapped[1] if (wrapped := _WRAPPED.fullmatch(text)) else text)


def _in_one_piece(formula: re.Match[str]) -> str:
    """A tag would cut the formula in two, and `a<b` would be taken for one."""
    latex = _EDITORS_LITTER.sub(" ", formula[0])
    return formula[0] if _MARKUP.search(latex.replace("&", "")) else latex.replace("<", "&lt;")
