"""From a saved file's bytes to its text."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from json import detect_encoding
from typing import BinaryIO, TextIO

from courselight.errors import InputError
from courselight.i18n import _


@contextmanager
def as_text(stream: BinaryIO, file: str, errors: str = "strict") -> Iterator[TextIO]:
    """All of `stream`, in any form of Unicode, with plain line ends.

    An older code page does not say which it is, and a guess would garble letters unnoticed.
    """
    stream.seek(0)
    encoding = detect_encoding(stream.read(4))
    stream.seek(0)
    text = TextIOWrapper(stream, encoding, errors)
    try:
        yield text
    except UnicodeError:
        message = _(
            "%s is not UTF-8 text, so its accents and symbols could be misread. Open it, choose "
            'Save As, and pick "CSV UTF-8" in Excel, or the encoding "UTF-8" in a text editor.'
        )
        raise InputError(message % file) from None
    finally:
        text.detach()
