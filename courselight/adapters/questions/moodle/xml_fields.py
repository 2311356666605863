"""The parts that every type of question has in Moodle XML."""

from dataclasses import dataclass
from functools import partial
from unicodedata import normalize
from urllib.parse import unquote

from courselight.adapters.questions.numbers import number
from courselight.adapters.questions.safe_xml import Element, markup_in, text_in
from courselight.adapters.questions.wording import HTML, Common, Extras, Wording, from_base64

FILE_BASE = "@@PLUGINFILE@@"


@dataclass(frozen=True)
class Source:
    element: Element
    extras: Extras
    format: str  # of the prompt, which the other texts follow unless they name their own

    @classmethod
    def of(cls, element: Element, extras: Extras) -> "Source":
        prompt = element.find("questiontext")
        return cls(element, extras, HTML if prompt is None else prompt.get("format", HTML))

    @property
    def written_prompt(self) -> str:
        written = written_in(self.element.find("questiontext"))
        if image := text_in(self.element, "image"):  # as Moodle 1.9 attached one
            data = text_in(self.element, "image_base64")
            written += f' <img src="data:,{data}">' if data else f' <img src="{image}">'
        return written

    @property
    def prompt_wording(self) -> Wording:
        return self.wording(self.element.find("questiontext"))

    @property
    def explanation(self) -> str:
        return self.feedback(self.element, "generalfeedback")

    @property
    def common(self) -> Common:
        return {"prompt": self.prompt_wording(self.written_prompt), "explanation": self.explanation}

    def wording(self, field: Element | None) -> Wording:
        format = self.format if field is None else field.get("format", self.format)
        return Wording(self.extras, format, partial(self._file, field))

    def text(self, field: Element) -> str:
        return self.wording(field)(written_in(field))

    def feedback(self, parent: Element, tag: str = "feedback") -> str:
        field = parent.find(tag)
        written = written_in(field)
        return written and self.wording(field).feedback(written)

    def flag(self, tag: str, *, default: bool) -> bool:
        value = self.element.findtext(tag)
        return default if value is None else value.strip().lower() not in ("", "0", "false")

    def _file(self, field: Element | None, address: str) -> bytes | None:
        path = normalize("NFC", unquote(address.removeprefix(FILE_BASE).partition("?")[0]))
        own = [] if field is None else field.findall("file")
        for file in (*own, *self.element.iter("file")):
            if normalize("NFC", file.get("path", "/") + file.get("name", "")) == path:
                return from_base64(file.text or "")
        return None


def written_in(field: Element | None) -> str:
    return "" if field is None else markup_in(field.find("text")).strip()


def fraction_of(answer: Element) -> float:
    older = text_in(answer, "fraction")
    return number(older) if older else number(answer.get("fraction") or "0") / 100
