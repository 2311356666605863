import subprocess
import sys
from contextlib import ExitStack

import pytest
from alembic import command
from alembic.migration import MigrationContext
from alembic.operations import Operations
from alembic.script import ScriptDirectory
from sqlalchemy import Column, Integer, inspect, text

from courselight.errors import LastingError
from courselight.services.site import open_site
from courselight.store.migrate import (
    alembic_config,
    changing_schema,
    declared_schema,
    migrate,
    revisions,
)
from courselight.store.tables.courses import Membership, Person
from tests.support.factories import enrol, make_course, rows
from tests.support.site import sqlite_only

STARTING = """
import sys
from courselight.store.database import Database
from courselight.store.migrate import declared_schema, migrate

declared_schema()
print("ready", flush=True)
sys.stdin.read()
migrate(Database(sys.argv[1]))
print("migrated" if "alembic" in sys.modules else "found it done")
"""


def test_migrations_build_exactly_the_declared_tables(site):
    with site.database.write() as session:
        command.check(alembic_config(session.connection()))
        built = set(inspect(session.connection()).get_table_names())
    assert built == {*declared_schema().tables, "alembic_version"}


def test_every_migration_can_be_undone_and_done_again(site):
    with site.database.write() as session:
        command.downgrade(alembic_config(session.connection()), "base")
    assert inspect(site.database.engine).get_table_names() == ["alembic_version"]
    migrate(site.database)
    assert "courses" in inspect(site.database.engine).get_table_names()


def test_the_files_names_are_the_revisions_in_order():
    chain = ScriptDirectory.from_config(alembic_config(None)).walk_revisions()
    assert [script.revision for script in chain] == revisions()[::-1]


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_of_processes_that_start_together_one_migrates(kind, new_database):
    start = [sys.executable, "-c", STARTING, new_database(kind)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with ExitStack() as stack:
        processes = [stack.enter_context(subprocess.Popen(start, **pipes)) for _ in range(2)]
        for process in processes:
            process.stdout.readline()
        for process in processes:
            process.stdin.close()
        said = sorted(process.stdout.read().strip() for process in processes)
    assert said == ["found it done", "migrated"]


def test_an_ordinary_start_waits_for_no_lock(site):
    open_site(site.settings).database.close()
    with changing_schema(site.database):
        open_site(site.settings).database.close()


def test_a_database_from_a_newer_version_stops_the_start(site):
    with site.database.write() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(LastingError, match="written by a newer version"):
        open_site(site.settings)


@sqlite_only
def test_rebuilding_a_table_keeps_the_rows_that_refer_to_it(site):
    enrol(site, make_course(site))
    with changing_schema(site.database) as connection:
        operations = Operations(MigrationContext.configure(connection))
        with operations.batch_alter_table("courses", recreate="always") as courses:
            courses.add_column(Column("added", Integer))
    assert rows(site, Membership)

    with (
        pytest.raises(LastingError, match="refers to"),
        changing_schema(site.database) as connection,
    ):
        connection.execute(text("DELETE FROM people"))
    assert rows(site, Person)
