"""Bringing a database up to the current schema."""

from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection, MetaData, func, select

from courselight.store import tables
from courselight.store.database import Database
from courselight.store.tables.base import Base

_MIGRATION_LOCK = 0x436F75727365  # any number that is ours alone


def migrate(database: Database) -> None:
    """Safe when several processes start together: one migrates while the others wait."""
    with database.write() as session:
        if not database.is_sqlite:
            session.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
        command.upgrade(alembic_config(session.connection()), "head")


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    folder = Path(__file__).parent / "migrations"
    config.set_main_option("script_location", str(folder).replace("%", "%%"))
    return config


def declared_schema() -> MetaData:
    """Every table that the code declares."""
    for module in iter_modules(tables.__path__, f"{tables.__name__}."):
        import_module(module.name)
    return Base.metadata
