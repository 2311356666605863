"""A long list, a page at a time. A number past either end gives the page at that end."""

from collections.abc import Callable
from dataclasses import dataclass
from math import ceil
from typing import Any, Generic, TypeVar

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

ROWS_A_PAGE = 50
STUDENTS_A_PAGE = 25  # each takes several lines

Row = TypeVar("Row")


@dataclass(frozen=True)
class Paged(Generic[Row]):
    rows: list[Row]
    number: int  # from 1
    pages: int
    total: int  # the rows of all pages


def page_of_query(
    session: Session,
    query: Select[*tuple[Any, ...]],
    number: int,
    make_row: Callable[..., Row] = lambda only_column: only_column,
) -> Paged[Row]:
    """`make_row` is given the columns of each result."""
    counting = select(func.count()).select_from(query.order_by(None).subquery())
    total = session.execute(counting).scalar_one()
    number, pages = _place(number, total, ROWS_A_PAGE)
    found = session.execute(query.offset((number - 1) * ROWS_A_PAGE).limit(ROWS_A_PAGE)).all()
    return Paged([make_row(*columns) for columns in found], number, pages, total)


def page_of_students(students: list[Row], number: int) -> Paged[Row]:
    number, pages = _place(number, len(students), STUDENTS_A_PAGE)
    start = (number - 1) * STUDENTS_A_PAGE
    return Paged(students[start : start + STUDENTS_A_PAGE], number, pages, len(students))


def _place(number: int, total: int, size: int) -> tuple[int, int]:
    pages = max(1, ceil(total / size))
    return min(max(1, number), pages), pages
