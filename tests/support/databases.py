"""Databases that nothing has touched, and what a database holds."""

from contextlib import closing
from datetime import UTC, datetime
from uuid import uuid4

import psycopg
import pytest
from sqlalchemy import MetaData, select

from courselight.store.database import Database


@pytest.fixture
def new_database(request, tmp_path):
    """`new_database(kind)` gives the URL of one without tables."""

    def new(kind):
        name = f"new_{uuid4().hex}"
        if kind == "sqlite":
            return f"sqlite:///{tmp_path / name}.db"
        server = request.getfixturevalue("postgres")
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} STRATEGY FILE_COPY")
        return f"{server}/{name}"

    return new


def stored_rows(url):
    """By table, as dictionaries. Read with neither the declared tables nor the code that copies."""
    with closing(Database(url)) as database, database.engine.connect() as connection:
        schema = MetaData()
        schema.reflect(connection)
        return {
            name: sorted(map(_plain, connection.execute(select(table)).mappings()), key=repr)
            for name, table in schema.tables.items()
        }


def _plain(row):
    return {
        name: _zoned(value) if isinstance(value, datetime) else value for name, value in row.items()
    }


def _zoned(time):
    return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
