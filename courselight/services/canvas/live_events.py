"""Letting Live Events in: verified, cut down to clicks, and left for the course's next sync."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta

import jwt
from sqlalchemy import delete, select, update

from courselight.adapters.canvas.live_events import View, views_in
from courselight.errors import NotAllowedError, NotFoundError, PassingError
from courselight.i18n import _
from courselight.lti.key_sets import KeySets
from courselight.lti.products import canvas_course_id
from courselight.lti.refusals import LaunchRefusedError, Refusal
from courselight.records.periods import Period
from courselight.services.courses.calendar import not_ended_by
from courselight.services.privacy.bars import Bars
from courselight.services.site import Site
from courselight.store.tables.canvas import CanvasEvent, CanvasSite
from courselight.store.tables.courses import Course
from courselight.store.tables.platforms import Deployment, Platform
from courselight.store.upsert import insert
from courselight.transport import Transport

MAX_EVENT_BYTES = 512 << 10
LONGEST_SILENCE = timedelta(hours=12)  # from a whole school; a longer one was an outage

_MINUTE = timedelta(minutes=1)
_AFTER_THE_END = timedelta(weeks=3)  # within the time for which a course is still synced
LONGEST_WAIT = timedelta(days=60)
_COPIES = (".beta.instructure.com", ".test.instructure.com")  # share the real site's UUID
_SIGNATURE_ONLY = ("verify_exp", "verify_nbf", "verify_iat", "verify_aud")  # a replay is a repeat


@dataclass(frozen=True)
class _Followed:
    read_at: datetime
    courses: dict[str, list[int]]  # ours, by Canvas's number


class Receiver:
    """One for each web process. A school sends all its clicks, so most must cost no write."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._key_sets = KeySets(Transport(seconds=5, max_bytes=1 << 20), site.now)
        self._followed: dict[int, _Followed] = {}

    def receive(self, platform_id: int, body: bytes) -> None:
        canvas = self._listening(platform_id)
        views = views_in(self._verified(body.strip().strip(b'"'), str(canvas.event_keys_url)))
        if any(view.school != canvas.account_uuid for view in views):
            raise NotAllowedError(_("This event comes from another Canvas account."))
        if views := [view for view in views if _copy_of(view.host) == _copy_of(canvas.origin)]:
            self._store(platform_id, views)
            self._note_heard(canvas)

    def _listening(self, platform_id: int) -> CanvasSite:
        query = (
            select(CanvasSite).join(Platform).where(Platform.id == platform_id, Platform.enabled)
        )
        with self._site.database.read() as session:
            canvas = session.scalar(query)
        if canvas is None or canvas.account_uuid is None:
            raise NotFoundError(_("Live Events are not switched on at this address."))
        return canvas

    def _verified(self, token: bytes, keys_url: str) -> dict[str, object]:
        unsigned = NotAllowedError(_("The event is not signed by Canvas. Tick “Sign Payload”."))
        try:
            key = self._key_sets.key(keys_url, str(jwt.get_unverified_header(token).get("kid")))
            options = dict.fromkeys(_SIGNATURE_ONLY, False)
            return jwt.decode(token, key, ["RS256"], options)  # type: ignore[arg-type]
        except (jwt.PyJWTError, RecursionError):
            raise unsigned from None
        except LaunchRefusedError as error:
            if error.refusal is Refusal.UNKNOWN_KEY:
                raise unsigned from None
            raise PassingError(_("Canvas's keys could not be fetched just now.")) from None

    def _store(self, platform_id: int, views: list[View]) -> None:
        followed, latest = self._courses(platform_id), self._site.now() + timedelta(hours=1)
        rows = [
            {"course_id": course_id, "id": view.id, "user_id": view.user, "time": view.time}
            | view.asset._asdict()
            for view in views
            for course_id in followed.get(view.course or "", ())
            if view.time <= latest
        ]
        if not rows:
            return
        named = select(Course.id, Course.deployment_id).where(
            Course.id.in_({row["course_id"] for row in rows})
        )
        with self._site.database.write() as session:
            for course_id, deployment_id in session.execute(named).all():
                theirs = [row for row in rows if row["course_id"] == course_id]
                bars = Bars(self._site, session, deployment_id)
                out = bars.learners_kept_from_analysis(view.user for view in views)
                if kept := [row for row in theirs if row["user_id"] not in out]:
                    keep = insert(session, CanvasEvent).on_conflict_do_nothing()
                    session.connection().execute(keep, kept)

    def _courses(self, platform_id: int) -> dict[str, list[int]]:
        now, known = self._site.now(), self._followed.get(platform_id)
        if known and now - known.read_at < _MINUTE:
            return known.courses
        running = (
            select(Course.id, Course.roster_url, Course.gradebook_url)
            .join(Deployment)
            .where(Deployment.platform_id == platform_id, Deployment.approved)
            .where(not_ended_by(now - _AFTER_THE_END))
        )
        courses = defaultdict(list)
        with self._site.database.read() as session:
            for course_id, roster_url, gradebook_url in session.execute(running):
                if number := canvas_course_id(roster_url, gradebook_url):
                    courses[number].append(course_id)
        self._followed[platform_id] = _Followed(now, courses)
        return courses

    def _note_heard(self, canvas: CanvasSite) -> None:
        now = self._site.now()
        if canvas.heard_at and now - canvas.heard_at < _MINUTE:
            return
        unbroken = canvas.heard_at and now - canvas.heard_at <= LONGEST_SILENCE
        heard = {"heard_at": now, "heard_since": canvas.heard_since if unbroken else now}
        with self._site.database.write() as session:
            this_site = update(CanvasSite).filter_by(platform_id=canvas.platform_id)
            session.execute(this_site.values(heard))


def heard_in(canvas: CanvasSite, course: Course) -> Period | None:
    """The latest stretch of time in which every event of `course` was kept."""
    followed = canvas_course_id(course.roster_url, course.gradebook_url)
    if not (followed and canvas.heard_since and canvas.heard_at):
        return None
    end = (
        min(canvas.heard_at, course.ends_at + _AFTER_THE_END) if course.ends_at else canvas.heard_at
    )
    return Period(max(canvas.heard_since, course.created_at), end)


def events_url(site: Site, platform_id: int) -> str:
    return f"{site.settings.origin}/canvas/events/{platform_id}"


def prune_inbox(site: Site) -> None:
    """Of courses that are no longer synced."""
    with site.database.write() as session:
        session.execute(delete(CanvasEvent).where(CanvasEvent.time < site.now() - LONGEST_WAIT))


def _copy_of(host: str) -> str | None:
    return next((copy for copy in _COPIES if host.endswith(copy)), None)
