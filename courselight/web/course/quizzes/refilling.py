"""Putting a saved answer back into the controls of a question of any type."""

import re
from html import unescape

from markupsafe import Markup, escape

from courselight.practice.questions.base import Fields

# Only our own templates write these tags: an author's are escaped, as is ">" in any attribute.
_INPUT = re.compile(r"<input\b([^>]*)>")
_SELECT = re.compile(r"(<select\b([^>]*)>)(.*?)(?=</select>)", re.DOTALL)
_OPTION = re.compile(r"<option\b([^>]*)>([^<]*)")
_ATTRIBUTE = re.compile(r'([\w-]+)(?:="([^"]*)")?')


def refilled(controls: Markup, fields: Fields) -> Markup:
    def fill_input(tag: re.Match[str]) -> str:
        attributes = _attributes(tag[1])
        sent = fields.get(attributes.get("name", ""), ())
        if attributes.get("type") in ("radio", "checkbox"):
            return f"<input checked{tag[1]}>" if attributes.get("value") in sent else tag[0]
        return f'<input value="{escape(sent[0])}"{tag[1]}>' if sent else tag[0]

    def fill_select(tag: re.Match[str]) -> str:
        sent = fields.get(_attributes(tag[2]).get("name", ""))

        def fill_option(option: re.Match[str]) -> str:
            value = _attributes(option[1]).get("value", unescape(option[2]).strip())
            chosen = " selected" if value in (sent or ()) else ""
            return f'<option value="{escape(value)}"{chosen}>{option[2]}'

        return tag[1] + _OPTION.sub(fill_option, tag[3]) if sent else tag[0]

    return Markup(_SELECT.sub(fill_select, _INPUT.sub(fill_input, str(controls))))


def _attributes(text: str) -> dict[str, str]:
    return {name: unescape(value) for name, value in _ATTRIBUTE.findall(text)}
