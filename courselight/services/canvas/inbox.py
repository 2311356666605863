"""The Live Events that wait for a course, as a source that a sync reads."""

from collections.abc import Iterator

from sqlalchemy import delete, select

from courselight.adapters.canvas.clicks import Click, click_rows
from courselight.adapters.interface import Adapter, Cursor, NotOfferedError, Page
from courselight.i18n import _
from courselight.records.periods import Period
from courselight.services.canvas.courses import canvas_site
from courselight.services.canvas.live_events import LONGEST_SILENCE, heard_in
from courselight.services.site import Site
from courselight.store.tables.canvas import CanvasEvent
from courselight.store.tables.courses import Course

_EVENTS_A_PAGE = 10_000


class InboxAdapter(Adapter):
    def __init__(self, site: Site, course: Course) -> None:
        self._site = site
        self._course = course

    def events(self, cursor: Cursor | None, window: Period) -> Iterator[Page]:
        with self._site.database.read() as session:
            canvas = canvas_site(session, self._course.deployment_id)
        while clicks := self._waiting():
            yield Page(click_rows(clicks))
            self._remove(clicks)  # reached only once that page is stored
        heard = heard_in(canvas, self._course) if canvas else None
        if heard is None:
            raise NotOfferedError(_("Live Events are switched off, or none has arrived yet."))
        silent = self._site.now() - heard.end > LONGEST_SILENCE
        gap = _("Canvas has stopped sending Live Events. An admin can check the stream.")
        yield Page(covers=heard, gap=gap if silent else None)

    def _waiting(self) -> list[Click]:
        event = CanvasEvent
        query = select(event.user_id, event.time, event.item, event.kind, event.id)
        with self._site.database.read() as session:
            rows = session.execute(query.filter_by(course_id=self._course.id).limit(_EVENTS_A_PAGE))
            return [Click(user, time, item, kind, id=key) for user, time, item, kind, key in rows]

    def _remove(self, clicks: list[Click]) -> None:
        taken = delete(CanvasEvent).where(CanvasEvent.id.in_([click.id for click in clicks]))
        with self._site.database.write() as session:
            session.execute(taken.filter_by(course_id=self._course.id))
