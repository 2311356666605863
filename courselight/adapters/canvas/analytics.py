"""Views by the hour, which is all that a teacher's token learns of clicks."""

from collections import Counter
from datetime import datetime, timedelta

from courselight.adapters.canvas.assets import asset_at
from courselight.adapters.canvas.clicks import Click
from courselight.adapters.canvas.client import RefusedError
from courselight.adapters.canvas.course import CanvasCourse
from courselight.adapters.canvas.replies import Reply, Time
from courselight.adapters.canvas.rounds import not_offered
from courselight.adapters.interface import NotOfferedError
from courselight.i18n import _


class _Day(Reply):
    views: int = 0


class _Participation(Reply):
    created_at: Time
    url: str | None = None


class _Activity(Reply):
    page_views: dict[Time, int]
    participations: tuple[_Participation, ...] = ()


class HourlyAnalytics:
    lag = timedelta(hours=12)
    reach: timedelta | None = None

    def __init__(self, course: CanvasCourse, now: datetime) -> None:
        self._course = course
        self._now = now

    def probe(self) -> None:
        course = self._course
        try:
            days = course.client.get(list[_Day], f"{course.path}/analytics/activity")
        except RefusedError as refusal:
            raise not_offered(_("Course analytics"), refusal) from None
        visits = filter(None, (one.last_activity_at for one in course.students))
        if not any(day.views for day in days) and any(at < self._now - self.lag for at in visits):
            raise NotOfferedError(_("Students visit this course, but Canvas records no views."))

    def clicks(self, student: str, since: datetime) -> list[Click]:
        """The whole course every time, since Canvas sends that anyway."""
        path = f"{self._course.path}/analytics/users/{student}/activity"
        activity = self._course.client.get(_Activity, path)
        unnamed, clicks = Counter[datetime](), []
        for hour, views in activity.page_views.items():
            unnamed[_hour(hour)] += views
        # A participation is one of its hour's views, and its address says what it was. Naming its
        # item would make every item that was only viewed look unopened.
        for one in activity.participations:
            if (asset := asset_at(one.url)).item:
                unnamed[_hour(one.created_at)] -= 1
                clicks.append(Click(student, one.created_at, kind=asset.kind))
        return clicks + [Click(student, hour, times=views) for hour, views in (+unnamed).items()]


def _hour(time: datetime) -> datetime:
    return time.replace(minute=0, second=0, microsecond=0)
