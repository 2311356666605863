"""GIFT's escapes, and the `[html]` that may stand before a text."""

import re
from dataclasses import dataclass, replace

from courselight.adapters.questions.wording import AUTO, HTML, MARKDOWN, PLAIN, Extras, Wording

_ESCAPED = "\\:#={}~n"
# Unicode sets these aside for a program's inner use.
_MASKS = {character: chr(0xFDD0 + place) for place, character in enumerate(_ESCAPED)}
_UNMASKED = {ord(mask): character.replace("n", "\n") for character, mask in _MASKS.items()}
# Whoever types \neq means LaTeX, and no line break.
_ESCAPE = re.compile(r"\\(?!n(?:eq?|u|abla|ot|otin|eg)\b)([\\:#={}~n])")
_FORMATS = {"html": HTML, "markdown": MARKDOWN, "plain": PLAIN, "moodle": AUTO}
_FORMAT = re.compile(rf"\s*\[({'|'.join(_FORMATS)})\]")


def masked(text: str) -> str:
    """With each escaped character hidden, so that every sign that is left is syntax."""
    return _ESCAPE.sub(lambda escape: _MASKS[escape[1]], text)


def unmasked(text: str) -> str:
    return text.translate(_UNMASKED).strip()


@dataclass(frozen=True)
class GiftText:
    wording: Wording

    @classmethod
    def following(cls, prompt: str, extras: Extras) -> "GiftText":
        return cls(cls(Wording(extras, AUTO))._wording(prompt))

    @staticmethod
    def bare(text: str) -> str:
        named = _FORMAT.match(text)
        return unmasked(text[named.end() :] if named else text)

    def __call__(self, text: str) -> str:
        return self._wording(text)(self.bare(text))

    def feedback(self, text: str) -> str:
        return text and self._wording(text).feedback(self.bare(text))

    def _wording(self, text: str) -> Wording:
        named = _FORMAT.match(text)
        return replace(self.wording, format=_FORMATS[named[1]]) if named else self.wording
