"""A table in any format that an LMS offers for download, told by its content and not its name."""

from pathlib import Path

import polars as pl

from courselight.adapters.saved.delimited import read_delimited
from courselight.adapters.saved.table import ROW, SavedTable
from courselight.adapters.saved.workbook import read_workbook
from courselight.errors import InputError
from courselight.i18n import _

_ZIP = b"PK\x03\x04"
_OTHER_DOCUMENTS = (b"%PDF", b"<", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")  # PDF, HTML, xls and gzip
_PADDING = b"\xef\xbb\xbf \t\r\n"


def read_table(path: Path, file: str) -> SavedTable:
    """CSV, xlsx, ods or JSON, as trimmed text that is null where empty."""
    with path.open("rb") as stream:
        head = stream.read(1024).lstrip(_PADDING)
        stream.seek(0)
        if head.startswith(_ZIP):
            return read_workbook(path, file)
        if head.startswith(_OTHER_DOCUMENTS):
            raise InputError(_("%s is not a CSV, xlsx, ods or JSON file.") % file)
        if head.startswith(b"[") and head.lstrip(b"[" + _PADDING).startswith((b"{", b"]")):
            return _read_json(stream.read(), file)
        return read_delimited(stream, file)


def _read_json(content: bytes, file: str) -> SavedTable:
    """A list of flat objects, which Moodle wraps in a second list."""
    content = content.strip(_PADDING)
    if content[1:1024].lstrip().startswith(b"["):
        content = content[1:-1]
    try:
        rows = pl.read_json(content).select(
            pl.all().cast(pl.String).str.strip_chars().replace("", None)
        )
        return SavedTable(file, rows.with_row_index(ROW, 1))
    except pl.exceptions.PolarsError:
        raise InputError(
            _("%s is not a whole JSON list of rows. Download it again.") % file
        ) from None
