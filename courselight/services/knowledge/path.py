"""What a student might open next."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum, auto

from sqlalchemy import select
from sqlalchemy.orm import Session

from courselight.addresses import web_address
from courselight.services.access import SMALLEST_GROUP, count_analysed
from courselight.services.knowledge.items import count_openers, items_in_order, names_of
from courselight.store.tables.courses import Course, Membership
from courselight.store.tables.knowledge import CourseMap


class PathBasis(StrEnum):
    PASSED = auto()  # most who passed an earlier run had opened it by this week
    CLASSMATES = auto()  # most of this class have opened it


@dataclass(frozen=True)
class PathItem:
    item: str
    title: str
    kind: str | None
    url: str | None  # a web address, where the source gives one
    basis: PathBasis


def unopened_on_path(
    session: Session, course: Course, person_id: int, now: datetime
) -> list[PathItem]:
    """Items that this student can see and has not opened, the latest on the path first.

    Fit to show to the student. Empty where the source does not say which items people open.
    """
    items = items_in_order(session, course.id)
    if not items:
        return []
    today = course.day_of(now)
    stored = session.execute(
        select(CourseMap.path_items, CourseMap.openers).filter_by(course_id=course.id)
    ).first()
    path, openers = stored or ({}, {})
    openers = openers or count_openers(session, course.id, today)
    if not any(item.item in openers for item in items):
        return []

    weeks = {item: path[name] for item, name in names_of(items).items() if name in path}
    if weeks and course.starts_at:
        basis = PathBasis.PASSED
        this_week = (today - course.day_of(course.starts_at)).days // 7 + 1
        due = {item: week for item, week in weeks.items() if week <= this_week}
    else:
        basis = PathBasis.CLASSMATES
        size = count_analysed(session, course.id)
        enough = max(SMALLEST_GROUP, size // 2 + 1)
        due = {item: 0 for item, count in openers.items() if count >= enough}

    opened = count_openers(session, course.id, today, Membership.person_id == person_id)
    waiting = [
        item
        for item in reversed(items)
        if item.item in due and item.item not in opened and item.title
        # Where the source does not say, an item that several students opened is not hidden.
        if item.visible or (item.visible is None and openers.get(item.item, 0) >= SMALLEST_GROUP)
    ]
    return [
        PathItem(item.item, item.title, item.kind, web_address(item.url), basis)
        for item in sorted(waiting, key=lambda item: -due[item.item])
    ]
