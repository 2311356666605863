"""A course's items, and who has opened them."""

from datetime import date
from typing import Any

from sqlalchemy import JSON, ColumnElement, Row, cast, func, select, true
from sqlalchemy.orm import Session

from courselight.analytics.knowledge.matching import lasting_names
from courselight.services.access import analysed_students
from courselight.store.tables.activity import ActivityDay, Item
from courselight.store.tables.courses import Membership

ListedItem = Row[*tuple[Any, ...]]


def items_in_order(session: Session, course_id: int) -> list[ListedItem]:
    return list(
        session.execute(
            select(Item.item, Item.kind, Item.title, Item.section, Item.url, Item.visible)
            .filter_by(course_id=course_id)
            .order_by(Item.position.nulls_last(), Item.item)
        )
    )


def names_of(items: list[ListedItem]) -> dict[str, str]:
    return lasting_names((item.item, item.kind, item.title) for item in items)


def count_openers(
    session: Session, course_id: int, until: date, *only: ColumnElement[bool]
) -> dict[str, int]:
    """By item id, how many current students had opened it by the end of `until`."""
    if session.get_bind().dialect.name == "sqlite":
        elements = func.json_each(ActivityDay.packed, "$.item")
    else:
        elements = func.json_array_elements_text(cast(ActivityDay.packed, JSON)["item"])
    opened = elements.table_valued("value")
    rows = session.execute(
        select(opened.c.value, func.count(ActivityDay.person_id.distinct()))
        .select_from(ActivityDay)
        .join(Membership)
        .join(opened, true())
        .where(analysed_students(course_id), ActivityDay.day <= until, *only)
        .where(opened.c.value.is_not(None))
        .group_by(opened.c.value)
    )
    return dict(rows.all())
