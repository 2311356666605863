"""Statements that run with every answer: compiled once, and handed straight to the driver.

SQLAlchemy's own caching still spends several times as long on each as the database does.
"""

from collections import namedtuple
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from typing import Any, TypeVar

from sqlalchemy import Connection, Dialect
from sqlalchemy.orm import class_mapper, make_transient_to_detached
from sqlalchemy.sql.compiler import SQLCompiler

from courselight.store.tables.base import Base

Row = TypeVar("Row", bound=Base)


class Prepared:
    """`build` makes the statement for a dialect's name. An insert writes `columns` as given."""

    def __init__(self, build: Callable[[str], Any], columns: Sequence[str] | None = None) -> None:
        self._build, self._columns = build, columns
        self._compiled: dict[str, _Compiled] = {}

    def rows(self, connection: Connection, values: Mapping[str, Any]) -> list[Any]:
        """Named tuples, or none for a statement that returns nothing."""
        name = connection.dialect.name
        if name not in self._compiled:
            self._compiled[name] = _Compiled(self._build(name), connection.dialect, self._columns)
        compiled = self._compiled[name]
        with closing(connection.connection.cursor()) as cursor:
            cursor.execute(compiled.sql, compiled.parameters(values))
            return compiled.read(cursor) if cursor.description else []


def as_loaded(table: type[Row], values: Iterable[Any]) -> Row:
    """From the values of all its columns, the object that a closed session would have left."""
    row: Row = class_mapper(table).class_manager.new_instance()
    vars(row).update(zip(table.__table__.columns.keys(), values, strict=True))
    make_transient_to_detached(row)
    return row


class _Compiled:
    def __init__(self, statement: Any, dialect: Dialect, columns: Sequence[str] | None) -> None:
        compiled: SQLCompiler = statement.compile(dialect=dialect, column_keys=columns)
        binds = {name: bind for bind, name in compiled.bind_names.items()}
        self.sql, self._order, self._dialect = compiled.string, compiled.positiontup, dialect
        self._constants = {name: bind.value for name, bind in binds.items() if not bind.required}
        self._inward = [
            (name, convert)
            for name, bind in binds.items()
            if (convert := bind.type.dialect_impl(dialect).bind_processor(dialect))
        ]
        self._types = [column.type.dialect_impl(dialect) for column in statement.exported_columns]
        self._outward: list[tuple[int, Callable[[Any], Any]]] | None = None
        self._row: Any = namedtuple("Row", statement.exported_columns.keys(), rename=True)  # type: ignore[misc]

    def parameters(self, values: Mapping[str, Any]) -> Any:
        given = {**self._constants, **values}
        for name, convert in self._inward:
            given[name] = convert(given[name])
        return given if self._order is None else [given[name] for name in self._order]

    def read(self, cursor: Any) -> list[Any]:
        if self._outward is None:  # it depends on the types that the database reports
            self._outward = [
                (place, convert)
                for place, kind in enumerate(self._types)
                if (convert := kind.result_processor(self._dialect, cursor.description[place][1]))
            ]
        rows = [list(row) for row in cursor.fetchall()]
        for row in rows:
            for place, convert in self._outward:
                row[place] = convert(row[place])
        return [self._row._make(row) for row in rows]
