"""A zip file that is sent while it is made."""

import csv
import json
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from functools import lru_cache
from io import TextIOWrapper
from itertools import islice
from tempfile import SpooledTemporaryFile
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from courselight.services.privacy.holdings import Row
from courselight.services.site import Site
from courselight.services.spreadsheets import as_text

_IN_MEMORY = 4 << 20  # bytes
_ROWS_AT_ONCE = 5000
_TEXTS_KEPT = 1000  # most rows repeat the names and titles of others
_CHUNK = 64 << 10


class Archive:
    """The bytes that its methods yield are the file. After `open` or `add`, ask for `written`."""

    def __init__(self, site: Site) -> None:
        folder = str(site.settings.data_dir)
        self._pending = SpooledTemporaryFile(_IN_MEMORY, dir=folder)  # noqa: SIM115
        self._zip = ZipFile(_Unseekable(self._pending), "w", ZIP_DEFLATED)
        self.names: list[str] = []

    def __enter__(self) -> "Archive":
        return self

    def __exit__(self, *_error: object) -> None:
        self._zip.close()
        self._pending.close()

    def open(self, name: str) -> IO[bytes]:
        self.names.append(name)
        return self._zip.open(name, "w", force_zip64=True)

    def add(self, name: str, content: bytes) -> None:
        self.names.append(name)
        self._zip.writestr(name, content)

    def add_table(self, name: str, rows: Iterable[Row]) -> Iterator[bytes]:
        """As CSV in which a spreadsheet runs nothing. Without rows, there is no file."""
        rest = iter(rows)
        if (first := next(rest, None)) is None:
            return
        with TextIOWrapper(self.open(name), "utf-8-sig", newline="") as file:
            writer = csv.writer(file, quoting=csv.QUOTE_ALL)
            writer.writerow(first)
            some, safe = [first], lru_cache(_TEXTS_KEPT)(as_text)
            while some:
                writer.writerows([_cell(value, safe) for value in row.values()] for row in some)
                yield from self.written()
                some = list(islice(rest, _ROWS_AT_ONCE))

    def written(self) -> Iterator[bytes]:
        self._pending.seek(0)
        yield from iter(lambda: self._pending.read(_CHUNK), b"")
        self._pending.seek(0)
        self._pending.truncate()

    def finished(self) -> Iterator[bytes]:
        self._zip.close()
        return self.written()


class _Unseekable:
    """So that `ZipFile` never goes back to bytes that have been sent."""

    def __init__(self, file: IO[bytes]) -> None:
        self.write, self.flush, self.close = file.write, file.flush, file.close


def _cell(value: object, safe: Callable[[str], str]) -> object:
    if isinstance(value, str):
        return safe(value)
    if isinstance(value, int):
        return value
    if isinstance(value, dict | list):
        return as_text(json.dumps(value, ensure_ascii=False))
    return value.isoformat() if isinstance(value, date) else value
