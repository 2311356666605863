"""A bundle in a zip file."""

from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from zipfile import ZipFile, ZipInfo

import polars as pl

from courselight.adapters.bundle.columns import TABLES
from courselight.adapters.bundle.trial import safe_to_read
from courselight.adapters.saved.table import UNREADABLE
from courselight.adapters.saved.zips import DAMAGE, USUAL_METHODS, open_zip
from courselight.errors import InputError
from courselight.i18n import _

LARGEST_UNPACKED = 1 << 30  # bytes
MOST_ROWS = 30_000_000  # of a Parquet file, whose size says little of what it holds

_FILES = {f"{table}.{suffix}" for table in TABLES for suffix in ("csv", "parquet")}
_ENCRYPTED = 1


def unpack_bundle(archive: Path, name: str, folder: Path) -> None:
    """Put the tables, from wherever they lie in the zip, into `folder`. The rest is ignored."""
    for file, piece in _pieces(archive, name):
        with (folder / file).open("ab") as unpacked:
            unpacked.write(piece)
    parquet = sorted(folder.glob("*.parquet"))
    if not safe_to_read(parquet, MOST_ROWS):
        raise InputError(_("%s holds a damaged Parquet file. Export it again.") % name)
    for table in parquet:
        if _rows_in(table) > MOST_ROWS:
            cause = _("%(table)s in %(file)s has over %(rows)d million rows. Import fewer terms.")
            raise InputError(
                cause % {"table": table.name, "file": name, "rows": MOST_ROWS // 10**6}
            )


def _pieces(archive: Path, name: str) -> Iterator[tuple[str, bytes]]:
    """Apart from the writing, so that a full disk is not taken for a damaged zip."""
    try:
        with open_zip(archive, name) as zipped:
            for file, entry in _tables(zipped, name).items():
                yield file, b""
                with zipped.open(entry) as packed:  # stops at the size that the entry declares
                    while piece := packed.read(1 << 20):
                        yield file, piece
    except DAMAGE:
        raise InputError(_("%s is not a zip file, or is damaged.") % name) from None


def _tables(zipped: ZipFile, name: str) -> dict[str, ZipInfo]:
    tables: dict[str, ZipInfo] = {}
    for entry in zipped.infolist():
        file = PureWindowsPath(entry.filename).name.lower()
        if file not in _FILES or entry.is_dir():
            continue
        details = {"file": name, "table": file}
        if file in tables:
            raise InputError(_("%(file)s holds %(table)s twice. Zip one bundle only.") % details)
        if entry.flag_bits & _ENCRYPTED:
            raise InputError(_("%(file)s has a password. Zip it again without one.") % details)
        if entry.compress_type not in USUAL_METHODS:
            raise InputError(_("%(file)s is packed in an unusual way. Use Deflate.") % details)
        tables[file] = entry
    if sum(entry.file_size for entry in tables.values()) > LARGEST_UNPACKED:
        cause = _("%(file)s unpacks to more than %(size)d MB. Import fewer terms at a time.")
        raise InputError(cause % {"file": name, "size": LARGEST_UNPACKED >> 20})
    return tables


def _rows_in(file: Path) -> int:
    try:
        return int(pl.scan_parquet(file, glob=False).select(pl.len()).collect().item())
    except UNREADABLE:
        return 0  # reading the table names the fault
