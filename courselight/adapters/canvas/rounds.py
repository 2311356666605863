"""Going round a class for activity that Canvas gives for one student at a time."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Protocol

from pydantic import BaseModel

from courselight.adapters.canvas.clicks import Click, click_rows
from courselight.adapters.canvas.client import RefusedError
from courselight.adapters.canvas.course import CanvasCourse
from courselight.adapters.interface import Cursor, NotOfferedError, Page
from courselight.i18n import _, ngettext
from courselight.records.periods import Period

_ROUND_EVERY = timedelta(hours=12)  # for as long as Canvas keeps a student's analytics cached
_EVERYONE_EVERY = timedelta(weeks=1)  # in case a visit did not move someone's last activity
_OVERLAP = timedelta(hours=1)
_STUDENTS_A_PAGE = 10


class StudentActivity(Protocol):
    lag: timedelta  # how old a reply may be
    reach: timedelta | None  # how far back Canvas keeps it

    def probe(self) -> None:
        """Raises `NotOfferedError` unless this site and token give it."""

    def clicks(self, student: str, since: datetime) -> list[Click]: ...


class _Progress(BaseModel):
    began: datetime | None = None  # the latest round
    after: str | None = None  # the last student read, while that round is under way
    refused: int = 0  # students in that round
    whole: datetime | None = None  # when the last round that missed nobody began
    everyone: datetime | None = None  # the same, of those that asked for idle students too


def round_pages(
    course: CanvasCourse, activity: StudentActivity, cursor: Cursor | None, window: Period
) -> Iterator[Page]:
    at, now = _Progress.model_validate(cursor or {}), window.end
    if at.began is None or (at.after is None and now - at.began >= _ROUND_EVERY):
        activity.probe()
        at.began, at.after, at.refused = now, "", 0
    if at.after is None:
        yield Page(gap=_gap(course, at))
        return

    start = max(window.start, now - activity.reach) if activity.reach else window.start
    since = at.whole - activity.lag - _OVERLAP if at.whole else start
    ask_everyone = at.everyone is None or at.began - at.everyone >= _EVERYONE_EVERY
    students = [one for one in _students(course, None if ask_everyone else since) if one > at.after]
    if ask_everyone and at.everyone:
        since = at.everyone - activity.lag - _OVERLAP
    for first in range(0, len(students), _STUDENTS_A_PAGE):
        clicks = []
        for student in students[first : first + _STUDENTS_A_PAGE]:
            try:
                clicks += activity.clicks(student, since)
            except RefusedError:
                at.refused += 1
            at.after = student
        yield Page(click_rows(clicks), at.model_dump(mode="json"))

    at.after, covers = None, None
    if (gap := _gap(course, at)) is None:
        at.whole, at.everyone = at.began, at.began if ask_everyone else at.everyone
        covers = Period(start, at.began - activity.lag)
    yield Page(cursor=at.model_dump(mode="json"), covers=covers, gap=gap)


def not_offered(what: str, refusal: RefusedError) -> NotOfferedError:
    return NotOfferedError(
        _("%(what)s are not available. %(refusal)s") % {"what": what, "refusal": refusal}
    )


def _students(course: CanvasCourse, active_since: datetime | None) -> list[str]:
    # Canvas has no analytics for those who are inactive.
    known = [one for one in course.students if one.enrollment_state in ("active", "completed")]
    # Without the right to read reports, Canvas tells nobody's last activity.
    if active_since and any(one.last_activity_at for one in known):
        known = [one for one in known if (one.last_activity_at or active_since) > active_since]
    return sorted({one.user_id for one in known})


def _gap(course: CanvasCourse, at: _Progress) -> str | None:
    if not at.refused:
        return course.gap
    return (
        ngettext(
            "Canvas gave no activity for %d student on the roster.",
            "Canvas gave no activity for %d students on the roster.",
            at.refused,
        )
        % at.refused
    )
