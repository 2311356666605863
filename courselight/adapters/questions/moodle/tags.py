"""Settings that Moodle lacks travel as its tags, and so survive a stay there."""

import re
from collections.abc import Iterator
from typing import Any

from courselight.practice.questions.content import Content, read_content, stored_form
from courselight.practice.questions.details import Details

KEY_PREFIX = "courselight-"  # of an ID number that is a key in the exporting bank

_UNUSUAL = {"exact": True, "decimal_comma": False, "all_or_nothing": True}
_FLAGS = ("draft", "exam_only")


def tags_for(content: Content, details: Details) -> Iterator[str]:
    yield from (_tag(flag) for flag in _FLAGS if getattr(details, flag))
    for gap, part in enumerate([content, *getattr(content, "gaps", ())]):
        for setting, value in _UNUSUAL.items():
            if getattr(part, setting, None) is value:
                yield _tag(setting, gap)


def flags_in(tags: set[str]) -> dict[str, bool]:
    return {flag: True for flag in _FLAGS if _tag(flag) in tags}


def with_settings(content: Content, tags: set[str]) -> Content:
    if not any(tag.startswith(KEY_PREFIX) for tag in tags):
        return content
    stored = stored_form(content)
    parts: list[dict[str, Any]] = [stored, *stored.get("gaps", ())]
    for gap, part in enumerate(parts):
        for setting, value in _UNUSUAL.items():
            if setting in part and _tag(setting, gap) in tags:
                part[setting] = value
    return read_content(stored)


def key_in(id_number: str) -> str:
    own = re.fullmatch(KEY_PREFIX + r"([!-~]{1,255})", id_number)
    return own[1] if own else ""


def _tag(setting: str, gap: int = 0) -> str:
    name = {"decimal_comma": "no-decimal-comma"}.get(setting, setting.replace("_", "-"))
    return KEY_PREFIX + name + (f"-{gap}" if gap else "")
