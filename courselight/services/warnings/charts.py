"""Students' clicks by week, beside the class's."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime

from sqlalchemy.orm import Session

from courselight.services.warnings.weekly_activity import WeeklyActivity, weekly_activity
from courselight.store.tables.courses import Course


def clicks_since_enrolling(
    session: Session,
    course: Course,
    enrolled_at: Mapping[int, datetime | None],
    until: datetime | None,
) -> WeeklyActivity:
    """By person id. A week before someone enrolled is no idle week of theirs, and has no figure."""
    activity = weekly_activity(session, course, list(enrolled_at), until=until)

    def of(person_id: int, enrolled: datetime | None) -> list[int | None]:
        joined = enrolled and course.day_of(enrolled)
        return [
            None if not clicks and joined and (joined - week.first_day).days >= 7 else clicks
            for week, clicks in zip(activity.weeks, activity.clicks[person_id], strict=True)
        ]

    return replace(activity, clicks={who: of(who, when) for who, when in enrolled_at.items()})
