"""A long list of courses, a page at a time."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

PAGE_SIZE = 50

T = TypeVar("T")


@dataclass(frozen=True)
class Paged(Generic[T]):
    rows: list[T]
    total: int
    number: int

    @property
    def is_last(self) -> bool:
        return self.number * PAGE_SIZE >= self.total


def page_of(session: Session, query: Select[T], number: int) -> Paged[T]:
    total = session.execute(select(func.count()).select_from(query.subquery())).scalar_one()
    number = max(1, min(number, -(-total // PAGE_SIZE)))
    rows = session.scalars(query.offset((number - 1) * PAGE_SIZE).limit(PAGE_SIZE))
    return Paged(list(rows), total, number)
