"""People's text: what is taken out of it as it comes in, and how it is compared."""

import re
from unicodedata import combining, normalize

# PostgreSQL cannot hold a NUL. An override of direction reverses the letters and digits that follow
# it, our own too; right-to-left scripts need only the marks and isolates, which stay.
UNWANTED = r"[\x00\u202d\u202e]"  # Polars reads this pattern too
_UNWANTED = re.compile(UNWANTED)
_ENCODED = re.compile(rb"\xe2\x80[\xad\xae]")
_ESCAPED = re.compile(rb"\\u(?:0000|202[deDE])")
_ESCAPED_OR_BACKSLASH = re.compile(rb"(\\\\)|" + _ESCAPED.pattern)


def cleaned(text: str) -> str:
    return _UNWANTED.sub("", text)


def cleaned_json(body: bytes) -> bytes:
    """With every string in it cleaned, whichever fields are read from it."""
    if _ESCAPED.search(body):
        body = _ESCAPED_OR_BACKSLASH.sub(rb"\1", body)
    return _ENCODED.sub(b"", body)


def folded(text: str) -> str:
    """So that "nunez" finds "Núñez", which neither database does by itself."""
    return "".join(char for char in normalize("NFKD", text.casefold()) if not combining(char))
