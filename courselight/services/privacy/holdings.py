"""The stored rows of a person or a course, kind by kind, in a form that people can read."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ColumnElement, LargeBinary, Table, and_, or_, select, tuple_

from courselight.services.privacy.inventory import KINDS, Kind
from courselight.services.recommendations.listings import IS_THE_COURSE
from courselight.services.site import Site
from courselight.store.migrate import declared_schema
from courselight.store.ownership import of_course, of_people
from courselight.store.tables.canvas import CanvasEvent
from courselight.store.tables.courses import Course, Membership, Person
from courselight.store.tables.privacy import OptOut
from courselight.store.tables.recommendations import ListedEnrolment, Listing, Ranking

Row = dict[str, Any]

# Locks, queues, a search index, unread files, and the lists of whom a look at a class covered.
MACHINERY = frozenset(
    {"canvas_turns", "jobs", "indexed_questions", "question_features", "upload_chunks"}
    | {"audiences", "audience_members"}
)
_SECRETS = ("sealed", "token_hash", "seed")
_ROWS_AT_ONCE = 2000


@dataclass(frozen=True)
class Holding:
    """Someone's part of one table."""

    kind: Kind
    table: Table
    which: ColumnElement[bool]

    def rows(self, site: Site) -> Iterator[Row]:
        """Without secrets and files, and with a row for each entry of a packed one.

        Read page by page, so that a slow download keeps no connection.
        """
        key = list(self.table.primary_key)
        shown = [
            one
            for one in self.table.c
            if not (one.name.startswith(_SECRETS) or isinstance(one.type, LargeBinary))
        ]
        names = [one.name for one in shown]
        first = select(*shown, *key).where(self.which).order_by(*key).limit(_ROWS_AT_ONCE)
        query = first
        while True:
            with site.database.read() as session:
                page = session.execute(query).all()
            for row in page:
                yield from _unpacked(dict(zip(names, row, strict=False)))
            if len(page) < _ROWS_AT_ONCE:
                return
            query = first.where(tuple_(*key) > tuple(page[-1][len(shown) :]))


def holdings_of_person(records: Sequence[Person], course_id: int | None = None) -> list[Holding]:
    """A course narrows them to that one, and to what belongs to none."""
    named = [named_by_lms_id(person) for person in records]

    def which(table: Table) -> ColumnElement[bool] | None:
        theirs = of_people(table, [person.id for person in records])
        if by_lms_id := [one[table.name] for one in named if table.name in one]:
            theirs = or_(*by_lms_id)
        here = of_course(table, course_id) if course_id else None
        return theirs if theirs is None or here is None else and_(theirs, here)

    return _holdings(which)


def holdings_of_course(course: Course) -> list[Holding]:
    members = select(Membership.person_id).filter_by(course_id=course.id)
    listed = select(Listing.id).where(Course.id == course.id, IS_THE_COURSE)
    beside = {
        "people": Person.id.in_(members),
        "opt_outs": OptOut.person_id.in_(members),
        "listed_enrolments": ListedEnrolment.listing_id.in_(listed),
    }
    return _holdings(lambda table: beside.get(table.name, of_course(table, course.id)))


def named_by_lms_id(person: Person) -> dict[str, ColumnElement[bool]]:
    """By table. These also hold people whom we have never met, so nothing cascades to them."""
    within = {"deployment_id": person.deployment_id}
    listings, courses = (
        select(Listing.id).filter_by(**within),
        select(Course.id).filter_by(**within),
    )
    return {
        "listed_enrolments": and_(
            ListedEnrolment.learner == person.lms_id, ListedEnrolment.listing_id.in_(listings)
        ),
        "rankings": and_(
            Ranking.learner == person.lms_id, Ranking.deployment_id == person.deployment_id
        ),
        "canvas_events": and_(
            CanvasEvent.user_id == person.lms_id, CanvasEvent.course_id.in_(courses)
        ),
    }


def _holdings(which: Callable[[Table], ColumnElement[bool] | None]) -> list[Holding]:
    tables = declared_schema().tables
    return [
        Holding(kind, tables[name], condition)
        for kind in KINDS
        for name in kind.tables
        if name not in MACHINERY and (condition := which(tables[name])) is not None
    ]


def _unpacked(row: Row) -> Iterator[Row]:
    if "packed" not in row:
        yield row
        return
    lists = json.loads(row.pop("packed"))
    if "second" in lists:
        lists = {"time": [datetime.fromtimestamp(at, UTC) for at in lists.pop("second")]} | lists
    shared = {name: value for name, value in row.items() if name not in ("week", "clicks")}
    for values in zip(*lists.values(), strict=True):
        yield shared | dict(zip(lists, values, strict=True))
