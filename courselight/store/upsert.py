"""`INSERT ... ON CONFLICT`, which both databases spell alike and SQLAlchemy does not."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, TypeVar

from sqlalchemy import Executable, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import Session

from courselight.store.tables.base import Base

Row = TypeVar("Row", bound=Base)

_DIALECTS: dict[str, Callable[[type[Base]], postgresql.Insert | sqlite.Insert]] = {
    "postgresql": postgresql.insert,
    "sqlite": sqlite.insert,
}


def insert(session: Session, table: type[Base]) -> postgresql.Insert | sqlite.Insert:
    return _DIALECTS[session.get_bind().dialect.name](table)


def add_missing(session: Session, table: type[Row], rows: Sequence[Mapping[str, Any]]) -> list[Row]:
    """Returns the rows that were added. One that breaks a unique key is left out."""
    adding = _adding(session.get_bind().dialect.name, table)
    return list(session.scalars(adding, rows, execution_options={"dml_strategy": "orm"}))


def find_or_add(
    session: Session, table: type[Row], key: Mapping[str, Any], columns: Mapping[str, Any]
) -> Row:
    """The row with this unique `key`, even if another transaction adds it at the same moment."""
    added = add_missing(session, table, [{**key, **columns}])
    return added[0] if added else session.scalars(select(table).filter_by(**key)).one()


def put(
    session: Session, table: type[Base], key: Mapping[str, Any], columns: Mapping[str, Any]
) -> None:
    """Set `columns` in the row with this unique `key`, which is added if it is not there."""
    adding = insert(session, table).values({**key, **columns})
    session.execute(adding.on_conflict_do_update(index_elements=list(key), set_=dict(columns)))


@cache
def _adding(dialect: str, table: type[Base]) -> Executable:
    return _DIALECTS[dialect](table).on_conflict_do_nothing().returning(table)
