"""A zip, read in memory. No name in it ever becomes a path."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unicodedata import normalize
from urllib.parse import unquote
from zipfile import ZipFile

from courselight.adapters.questions.limits import LARGEST_UNPACKED, refuse_larger
from courselight.adapters.saved.zips import DAMAGE, USUAL_METHODS, open_zip
from courselight.errors import InputError
from courselight.i18n import _

_FILE_BASE = re.compile(r"^\$IMS.CC.FILE.?BASE\$/?")


class Archive:
    def __init__(self, packed: ZipFile, file: str) -> None:
        self.file, self._packed = file, packed
        parts = [part for part in packed.infolist() if not part.filename.startswith("__MACOSX/")]
        unpacked = sum(part.file_size for part in parts)
        refuse_larger(LARGEST_UNPACKED, unpacked, file, _("unpacks to more than %s MB"))
        if any(part.compress_type not in USUAL_METHODS for part in parts):
            raise _damaged(file)
        self.sizes = {part.filename: part.file_size for part in parts}
        self._found: dict[str, bytes] = {}
        self._by_last_name = defaultdict(list)
        for name in self.sizes:
            self._by_last_name[posixpath.basename(_folded(name))].append(name)

    def read(self, name: str, most: int = LARGEST_UNPACKED) -> bytes:
        try:
            with self._packed.open(name) as part:
                return part.read(min(most, self.sizes[name] + 1))
        except DAMAGE:
            raise _damaged(self.file) from None

    def find(self, address: str, folder: str) -> bytes | None:
        """Tools disagree on where an address starts, so the end of a path is enough if only one
        has it."""
        path = _FILE_BASE.sub("", unquote(address.partition("?")[0]))
        path = posixpath.normpath(_folded(path)).lstrip("./")
        alike = self._by_last_name.get(posixpath.basename(path), [])
        fitting = [name for name in alike if f"/{_folded(name)}".endswith(f"/{path}")]
        usual = [posixpath.join(start, path) for start in (_folded(folder), "web_resources", "")]
        exact = [name for wanted in usual for name in fitting if _folded(name) == wanted]
        if not exact and len(fitting) != 1:
            return None
        name = (exact or fitting)[0]
        if name not in self._found:
            self._found[name] = self.read(name)
        return self._found[name]


@contextmanager
def open_archive(path: Path, file: str) -> Iterator[Archive]:
    try:
        packed = open_zip(path, file)
    except DAMAGE:
        raise _damaged(file) from None
    with packed:
        yield Archive(packed, file)


def _folded(name: str) -> str:
    return normalize("NFC", name).replace("\\", "/").lower()


def _damaged(file: str) -> InputError:
    return InputError(_("%s is a damaged, locked or unusual zip. Export it again.") % file)
