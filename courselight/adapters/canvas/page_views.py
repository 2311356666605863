"""Each request of each student, which only an account admin may read."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from courselight.adapters.canvas.assets import asset_at
from courselight.adapters.canvas.clicks import Click
from courselight.adapters.canvas.client import RefusedError
from courselight.adapters.canvas.course import CanvasCourse
from courselight.adapters.canvas.replies import Reply, Time
from courselight.adapters.canvas.rounds import not_offered, round_pages
from courselight.adapters.interface import Adapter, Cursor, Page
from courselight.i18n import _
from courselight.records.periods import Period

_AFTER_THE_END = timedelta(weeks=4)


class _Links(Reply):
    context: str | None = None
    real_user: str | None = None  # who was acting as the student


class _PageView(Reply):
    id: str
    created_at: Time
    url: str | None = None
    context_type: str | None = None
    user_request: bool | None = None
    links: _Links = _Links()


class PageViewsAdapter(Adapter):
    lag = timedelta(hours=1)
    reach: timedelta | None = timedelta(days=365)

    def __init__(self, course: CanvasCourse) -> None:
        self._course = course

    def events(self, cursor: Cursor | None, window: Period) -> Iterator[Page]:
        return round_pages(self._course, self, cursor, window)

    def close(self) -> None:
        self._course.client.close()

    def probe(self) -> None:
        try:
            for student in self._course.students[:1]:
                path = f"users/{student.user_id}/page_views"
                self._course.client.get(list[_PageView], path, {"per_page": 1})
        except RefusedError as refusal:
            raise not_offered(_("Page views"), refusal) from None

    def clicks(self, student: str, since: datetime) -> list[Click]:
        query = {"start_time": since.isoformat(timespec="seconds")}
        if ends_at := self._course.facts.ends_at:
            if ends_at + _AFTER_THE_END <= since:
                return []
            query["end_time"] = (ends_at + _AFTER_THE_END).isoformat(timespec="seconds")
        return [
            Click(student, view.created_at, *asset_at(view.url), id=view.id)
            for page in self._course.client.pages(_PageView, f"users/{student}/page_views", query)
            for view in page
            if self._is_their_click_here(view)
        ]

    def _is_their_click_here(self, view: _PageView) -> bool:
        here = (view.context_type, view.links.context) == ("Course", self._course.facts.id)
        return here and view.user_request is not False and not view.links.real_user
