"""Looking for someone in all that is stored, and in exports."""

import csv
import re
import sqlite3
from contextlib import closing
from dataclasses import replace
from io import BytesIO, StringIO
from zipfile import ZipFile

import pytest
from sqlalchemy import select

from courselight.services.uploads.chunks import read_chunks
from courselight.store.database import Database
from courselight.store.migrate import declared_schema
from courselight.store.tables.uploads import Upload
from tests.support.factories import rows

ADMIN = "root"


@pytest.fixture
def full_site(tour, tmp_path):
    """A copy of the tour's site, which a test may change."""
    file = tmp_path / "courselight.db"
    original = sqlite3.connect(tour.site.database.engine.url.database)
    with closing(original), closing(sqlite3.connect(file)) as copy:
        original.backup(copy)
    settings = tour.site.settings.model_copy(update={"data_dir": tmp_path})
    with closing(Database(f"sqlite:///{file}")) as database:
        yield replace(tour.site, settings=settings, database=database)


def pattern_of(*words):
    return re.compile("|".join(rf"{re.escape(word)}(?!\d)" for word in words).encode())


def tables_naming(site, *words):
    """In any column, JSON and blobs included, and in what is encrypted."""
    pattern, found = pattern_of(*words), set()
    with site.database.read() as session:
        for table in declared_schema().sorted_tables:
            for row in session.execute(select(table)):
                if any(pattern.search(_plain(site, *cell)) for cell in row._asdict().items()):
                    found.add(table.name)
    if any(pattern.search(b"".join(read_chunks(site, one.id))) for one in rows(site, Upload)):
        found.add("upload_chunks")
    return found


def _plain(site, column, value):
    if isinstance(value, str) and column.startswith("sealed"):
        value = site.vault.decrypt(value)
    return value if isinstance(value, bytes) else str(value).encode()


def files_of(content):
    with ZipFile(BytesIO(content if isinstance(content, bytes) else b"".join(content))) as zipped:
        return {name: zipped.read(name) for name in zipped.namelist()}


def tables_of(files):
    """An export's spreadsheets, by the name of their table."""
    return {
        name.split(".")[-2]: list(csv.DictReader(StringIO(content.decode("utf-8-sig"))))
        for name, content in files.items()
        if name.endswith(".csv")
    }
