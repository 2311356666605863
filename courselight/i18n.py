"""Interface text in the language of the current launch, and with its LMS by name."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from gettext import NullTranslations, translation
from pathlib import Path

from babel import Locale, UnknownLocaleError

_CATALOGUES = Path(__file__).parent / "locales"
_language: ContextVar[str] = ContextVar("language", default="en")
_lms_name: ContextVar[str | None] = ContextVar("lms_name", default=None)
_THE_LMS = re.compile(r"\b[Tt]he LMS\b|\bLMS(?= id\b)")


def use_language(tag: str) -> None:
    """Follow a tag such as `pt-BR` from here on in this thread."""
    _language.set(tag)


@contextmanager
def naming_lms(name: str | None) -> Iterator[None]:
    """Within this, text says `name` for "the LMS", a term that few teachers or students know."""
    before = _lms_name.set(name)
    try:
        yield
    finally:
        _lms_name.reset(before)


def current_locale() -> Locale:
    """The locale that the text really appears in, which dates and numbers should match."""
    return _resolve(_language.get())[0]


def gettext(message: str) -> str:
    return _with_lms_name(_resolve(_language.get())[1].gettext(message))


def ngettext(singular: str, plural: str, count: int) -> str:
    return _with_lms_name(_resolve(_language.get())[1].ngettext(singular, plural, count))


def translated_later(message: str) -> str:
    """Marks text in a constant, which is passed through `gettext` when it is shown."""
    return message


_ = gettext
N_ = translated_later


def _with_lms_name(text: str) -> str:
    name = "LMS" in text and _lms_name.get()
    return _THE_LMS.sub(name, text) if name else text


@lru_cache(maxsize=256)
def _resolve(tag: str) -> tuple[Locale, NullTranslations]:
    try:
        locale = Locale.parse(tag.replace("-", "_"))
        if locale.language == "en":
            return locale, NullTranslations()
        return locale, translation("messages", _CATALOGUES, [str(locale)])
    except (ValueError, UnknownLocaleError, FileNotFoundError):
        return Locale("en"), NullTranslations()
