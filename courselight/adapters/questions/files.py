"""A question file of any format, told by its content and not its name."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

from courselight.adapters.questions import sheet
from courselight.adapters.questions.archive import open_archive
from courselight.adapters.questions.limits import (
    LARGEST_FILE,
    LARGEST_TEXT,
    MOST_LINES,
    refuse_larger,
    refuse_over,
)
from courselight.adapters.questions.listed import Listed
from courselight.adapters.questions.moodle import aiken, gift
from courselight.adapters.questions.moodle.xml_reading import list_moodle_xml
from courselight.adapters.questions.qti import package
from courselight.adapters.questions.safe_xml import read_xml
from courselight.adapters.saved.decoding import as_text
from courselight.adapters.saved.sheets import is_workbook
from courselight.adapters.saved.zips import ZIP_SIGNATURE
from courselight.errors import InputError
from courselight.i18n import _

_OTHER_DOCUMENTS = (b"%PDF", b"\xd0\xcf\x11\xe0", b"\x1f\x8b", b"{\\rtf")  # also xls, doc and mbz
_XML = re.compile(r"\s*<(?:[?!]|quiz\b|questestinterop\b|html\b)")


@contextmanager
def list_questions(path: Path, file: str) -> Iterator[tuple[str, Iterator[Listed]]]:
    """The format's name and its questions, which can be read until the block ends."""
    size = path.stat().st_size
    refuse_larger(LARGEST_FILE, size, file, _("is larger than %s MB"))
    with path.open("rb") as stream:
        head = stream.read(1024)
    if head.startswith(ZIP_SIGNATURE):
        with open_archive(path, file) as archive:
            if is_workbook(archive.sizes):
                yield _("Spreadsheet"), sheet.list_workbook(path, file)
            else:
                yield "QTI 1.2", package.list_package(archive)
        return
    if head.startswith(_OTHER_DOCUMENTS):
        raise _unknown(file)
    refuse_larger(LARGEST_TEXT, size, file, _("is larger than %s MB"))
    # XML names its own encoding, which may be any.
    with as_text(BytesIO(head), file, errors="ignore") as start:
        is_xml = _XML.match(start.read())
    yield _list_xml(path, file) if is_xml else _list_text(path, file)


def _list_xml(path: Path, file: str) -> tuple[str, Iterator[Listed]]:
    root = read_xml(path.read_bytes(), file)
    if root.tag == "quiz":
        return "Moodle XML", list_moodle_xml(root)
    if root.tag == package.ROOT:
        return "QTI 1.2", package.list_documents([package.Document(root)])
    raise _unknown(file)


def _list_text(path: Path, file: str) -> tuple[str, Iterator[Listed]]:
    with path.open("rb") as stream, as_text(stream, file) as decoded:
        text = decoded.read()
    if "\0" in text:
        raise InputError(_("%s holds a zero byte, so it is damaged or is not text.") % file)
    refuse_over(MOST_LINES, text.count("\n"), file, _("has more than %s lines"))
    # Files that were joined keep each one's byte order mark, and DOS ended a file with ^Z.
    lines = text.replace("\ufeff", "").rstrip("\x1a").split("\n")
    if sheet.has_header(lines):
        return _("Spreadsheet"), sheet.list_csv(path, file)
    in_braces = sum(1 for _found in gift.ANSWERS.finditer(text))
    lettered = sum(1 for line in lines if aiken.ANSWER.match(line))
    if lettered and 2 * lettered >= in_braces and aiken.has_options(lines):
        return "Aiken", aiken.list_aiken(lines)
    if in_braces or text.lstrip().startswith(("::", "//", "$CATEGORY")):
        return "GIFT", gift.list_gift(lines)
    raise _unknown(file)


def _unknown(file: str) -> InputError:
    return InputError(
        _(
            "%s is not Moodle XML, GIFT, Aiken, QTI 1.2, or a CSV, xlsx or ods file with the "
            "columns Question and Answer."
        )
        % file
    )
