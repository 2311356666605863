"""What must be checked in any zip before `zipfile` is let loose on it."""

import io
import zlib
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from courselight.errors import InputError
from courselight.i18n import _

ZIP_SIGNATURE = b"PK\x03\x04"
MOST_PACKED_FILES = 20_000
DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, OverflowError, RuntimeError, ValueError)
USUAL_METHODS = (ZIP_STORED, ZIP_DEFLATED)  # others unpack without regard to the size asked for

_LONGEST_LISTING = 8 << 20  # bytes: the most files, with long names and a Mac's shadow of each


class _LongListingError(Exception):
    pass


class _ShortReads(io.FileIO):
    """A zip's list of files is read in one piece, and then takes ten times its size."""

    def read(self, size: int | None = -1, /) -> bytes:
        if (size or 0) > _LONGEST_LISTING:
            raise _LongListingError
        return super().read(size)


def open_zip(path: Path, file: str) -> ZipFile:
    """Raises one of `DAMAGE` for what is no zip."""
    try:
        with _ShortReads(path) as stream, ZipFile(stream) as listing:
            count = sum(not name.startswith("__MACOSX/") for name in listing.namelist())
    except _LongListingError:
        count = MOST_PACKED_FILES + 1
    if count > MOST_PACKED_FILES:
        cause = _("%(file)s holds more than %(limit)s files. Leave out those that are not needed.")
        raise InputError(cause % {"file": file, "limit": f"{MOST_PACKED_FILES:,}"})
    return ZipFile(path)
