"""The one way to read a workbook, whether xlsx or ods."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from courselight.adapters.saved.cells import Allowance, Sheets
from courselight.adapters.saved.ods import ods_sheets
from courselight.adapters.saved.zips import DAMAGE, USUAL_METHODS, open_zip
from courselight.errors import InputError
from courselight.i18n import _

_ODS = "content.xml"


def is_workbook(names: Collection[str]) -> bool:
    return "xl/workbook.xml" in names or _ODS in names


@contextmanager
def open_sheets(path: Path, file: str, largest: int) -> Iterator[Sheets]:
    """Their filled rows, as trimmed text: 2026-03-31 14:05:00, 6.626e-34 or 5%.

    Neither the unpacked file nor its cells may take more than `largest` bytes.
    """
    try:
        with open_zip(path, file) as archive:
            _check_parts(archive, Allowance(file, largest))
            if _ODS in archive.namelist():
                with archive.open(_ODS) as content:
                    yield ods_sheets(content, Allowance(file, largest))
            else:
                from courselight.adapters.saved.xlsx import xlsx_sheets  # openpyxl is slow to load

                with path.open("rb") as stream:
                    yield xlsx_sheets(stream, Allowance(file, largest))
    except DAMAGE:
        raise InputError(_("%s is not an xlsx or ods workbook, or is damaged.") % file) from None


def _check_parts(archive: ZipFile, allowance: Allowance) -> None:
    allowance.take(size=sum(part.file_size for part in archive.infolist()))
    for part in archive.infolist():
        if part.compress_type not in USUAL_METHODS:
            raise BadZipFile
        # Reading to the end fails on a part that is larger than it says.
        with archive.open(part) as content:
            while content.read(1 << 20):
                pass
