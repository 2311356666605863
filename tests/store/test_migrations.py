from alembic import command
from sqlalchemy import inspect

from courselight.store.migrate import alembic_config, declared_schema, migrate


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
