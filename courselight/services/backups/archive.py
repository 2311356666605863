"""The backup file: a ZIP of a manifest, blocks of rows as Parquet, and perhaps the secret."""

import os
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from importlib.metadata import version
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO
from zipfile import ZIP_STORED, BadZipFile, ZipFile

import polars as pl
from pydantic import AwareDatetime, BaseModel, ValidationError

from courselight.errors import InputError
from courselight.services.secret_mark import mark_of
from courselight.store.copying.blocks import Block, Contents, block_schema
from courselight.store.migrate import revisions, schema_at
from courselight.vault import Vault, sync_folder

FORMAT = 1
_MANIFEST = "courselight.json"
_SECRET = "secret"
_FAULTS = (BadZipFile, EOFError, KeyError, OSError, RuntimeError, ValueError, zlib.error)


class _Origin(BaseModel):
    """What every format's manifest has, so that any version can tell whether it is too old."""

    format: int
    version: str
    revision: str


class Manifest(_Origin):
    made_at: AwareDatetime
    secret_mark: str
    holds_secret: bool
    last_ids: dict[str, int]
    blocks: dict[str, list[int]]  # by table, how many rows each has

    @property
    def rows(self) -> int:
        return sum(map(sum, self.blocks.values()))

    def belongs_to(self, secret: str) -> bool:
        return mark_of(Vault(secret)) == self.secret_mark


def write_archive(
    file: Path, contents: Contents, *, made_at: datetime, secret: str, with_secret: bool
) -> Manifest:
    if file.exists() and not _is_backup(file):
        raise InputError(f"{file} is there already and is not a backup, so it was not replaced.")
    blocks: dict[str, list[int]] = defaultdict(list)
    with _replacing(file) as draft, ZipFile(draft, "w") as archive:
        for table, rows in contents.blocks:
            packed = BytesIO()
            rows.write_parquet(packed, compression_level=1, statistics=False)
            archive.writestr(_member(table, len(blocks[table])), packed.getvalue())
            blocks[table].append(rows.height)
        if with_secret:
            archive.writestr(_SECRET, secret)
        manifest = Manifest(
            format=FORMAT,
            version=version("courselight"),
            revision=contents.revision,
            made_at=made_at,
            secret_mark=mark_of(Vault(secret)),
            holds_secret=with_secret,
            last_ids=dict(contents.last_ids),
            blocks=blocks,
        )
        archive.writestr(_MANIFEST, manifest.model_dump_json(indent=1))
    return manifest


class Archive:
    """Whatever it gives has passed its checksum."""

    def __init__(self, file: Path, members: ZipFile) -> None:
        self._file, self._members = file, members
        with _reading(file):
            written = self._read(_MANIFEST)
            _refuse_newer(file, _Origin.model_validate_json(written))
            self.manifest = Manifest.model_validate_json(written)
            self.secret = self._read(_SECRET).decode() if self.manifest.holds_secret else None

    def check(self) -> None:
        """Reads every row."""
        for _block in self._blocks():
            pass

    def contents(self) -> Contents:
        return Contents(self.manifest.revision, self.manifest.last_ids, self._blocks())

    def _blocks(self) -> Iterator[Block]:
        tables = schema_at(self.manifest.revision).tables
        for table, heights in self.manifest.blocks.items():
            for number, height in enumerate(heights):
                with _reading(self._file):
                    rows = pl.read_parquet(self._read(_member(table, number)))
                expected = block_schema(tables[table]) if table in tables else {}
                if rows.height != height or dict(rows.schema) != dict(expected):
                    raise InputError(f"In {self._file}, {table} is not as its manifest describes.")
                yield Block(table, rows)

    def _read(self, name: str) -> bytes:
        if self._members.getinfo(name).compress_type != ZIP_STORED:
            raise BadZipFile  # never written so, and it could unpack to any size
        return self._members.read(name)


@contextmanager
def open_archive(file: Path) -> Iterator[Archive]:
    with _reading(file):
        members = ZipFile(file)
    with members:
        yield Archive(file, members)


def _refuse_newer(file: Path, origin: _Origin) -> None:
    if origin.format > FORMAT or origin.revision not in revisions():
        raise InputError(
            f"{file} was made by a newer version of Courselight. "
            f"Install {origin.version} or later to restore it."
        )


@contextmanager
def _reading(file: Path) -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, PermissionError) as error:
        raise InputError(f"Cannot read {file}: {error.strerror}") from None
    except (*_FAULTS, ValidationError, pl.exceptions.PolarsError):
        raise InputError(
            f"{file} is damaged, cut short, or not a file from `courselight backup`."
        ) from None


@contextmanager
def _replacing(file: Path) -> Iterator[IO[bytes]]:
    """`file` is the old one until the new one is whole and on disk."""
    try:
        with TemporaryDirectory(prefix=f".{file.name}.", dir=file.parent) as folder:
            path = Path(folder, "partial")
            path.touch(mode=0o600)
            with path.open("wb") as draft:
                yield draft
                draft.flush()
                os.fsync(draft.fileno())
            path.replace(file)
        sync_folder(file.parent)
    except OSError as error:
        raise InputError(f"Cannot write {file}: {error.strerror}") from None


def _is_backup(file: Path) -> bool:
    try:
        with ZipFile(file) as members:
            return _MANIFEST in members.namelist()
    except _FAULTS:
        return False


def _member(table: str, number: int) -> str:
    return f"{table}/{number:06}.parquet"
