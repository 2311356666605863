"""A table in any format that an LMS offers for download, told by its content and not its name."""

import re
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from courselight.adapters.saved.delimited import read_delimited
from courselight.adapters.saved.table import ROW, UNREADABLE, SavedTable, trimmed
from courselight.adapters.saved.workbook import read_workbook
from courselight.adapters.saved.zips import ZIP_SIGNATURE
from courselight.errors import InputError
from courselight.i18n import _

_OTHER_DOCUMENTS = (b"%PDF", b"<", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")  # PDF, HTML, xls and gzip
_PADDING = b"\xef\xbb\xbf \t\r\n"
_INNER_LIST = re.compile(rb"\s*\[")
_BETWEEN_ROWS = re.compile(rb"\n *},\s*(?={)")  # no JSON string holds a line break
_JSON_AT_ONCE = 4 << 20  # bytes


def read_saved_table(path: Path, file: str, largest: int) -> SavedTable:
    """CSV, xlsx, ods or JSON, as trimmed text that is null where empty.

    A workbook may unpack to `largest` bytes.
    """
    with path.open("rb") as stream:
        head = stream.read(1024).lstrip(_PADDING)
        stream.seek(0)
        if head.startswith(ZIP_SIGNATURE):
            return read_workbook(path, file, largest)
        if head.startswith(_OTHER_DOCUMENTS):
            raise InputError(_("%s is not a CSV, xlsx, ods or JSON file.") % file)
        if head.startswith(b"[") and head.lstrip(b"[" + _PADDING).startswith((b"{", b"]")):
            return _read_json(stream.read(), file)
        return read_delimited(stream, file)


def _read_json(content: bytes, file: str) -> SavedTable:
    """A list of flat objects, which Moodle wraps in a second list."""
    text = trimmed(pl.all().cast(pl.String))
    try:
        parts = [pl.read_json(part).select(text) for part in _shorter_lists(content)]
        return SavedTable(file, pl.concat(parts, how="diagonal").with_row_index(ROW, 1))
    except UNREADABLE:
        cause = _("%s is not a whole JSON list of rows. Download it again.")
        raise InputError(cause % file) from None


def _shorter_lists(content: bytes) -> Iterator[bytes]:
    """Parsing JSON takes ten times its size in memory, so a long list is taken in parts."""
    start, end = content.index(b"[") + 1, len(content)
    if inner := _INNER_LIST.match(content, start):
        start, end = inner.end(), content.rfind(b"]")
    while cut := _BETWEEN_ROWS.search(content, start + _JSON_AT_ONCE):
        yield b"[" + content[start : cut.start()] + b"}]"
        start = cut.end()
    yield b"[" + content[start:end]
