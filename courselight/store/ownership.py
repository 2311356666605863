"""Whose a row is, read off the schema, so that a table added later is covered too."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, Table, select

_NAMED_BY = {"people": "person_id", "courses": "course_id"}


def of_people(table: Table, person_ids: Collection[int]) -> ColumnElement[bool] | None:
    """The rows that go when these people do. None if the table has no such rows."""
    return _owned(table, "people", person_ids)


def of_course(table: Table, course_id: int) -> ColumnElement[bool] | None:
    return _owned(table, "courses", [course_id])


def _owned(table: Table, owner: str, ids: Collection[int]) -> ColumnElement[bool] | None:
    """Of two references to an owner the first counts, so a message is its recipient's."""
    own = table.c.get("id" if table.name == owner else _NAMED_BY[owner])
    if own is not None:
        return own.in_(ids)
    for column in table.c:
        for key in (key for key in column.foreign_keys if key.ondelete == "CASCADE"):
            if (above := _owned(key.column.table, owner, ids)) is not None:
                return column.in_(select(key.column).where(above))
    return None
