"""`INSERT ... ON CONFLICT`, which both databases spell alike and SQLAlchemy does not."""

from collections.abc import Mapping
from typing import Any, TypeVar

from sqlalchemy import select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import Session

from courselight.store.tables.base import Base

Row = TypeVar("Row", bound=Base)


def insert(session: Session, table: type[Base]) -> postgresql.Insert | sqlite.Insert:
    on_sqlite = session.get_bind().dialect.name == "sqlite"
    return sqlite.insert(table) if on_sqlite else postgresql.insert(table)


def find_or_add(
    session: Session, table: type[Row], key: Mapping[str, Any], columns: Mapping[str, Any]
) -> Row:
    """The row with this unique `key`, even if another transaction adds it at the same moment."""
    session.execute(insert(session, table).on_conflict_do_nothing(), {**key, **columns})
    return session.scalars(select(table).filter_by(**key)).one()
