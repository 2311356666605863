"""What a course's sources gave, for its instructor. Counts only: it shows no student."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from courselight.records.streams import Stream
from courselight.roles import Role
from courselight.services.access import Permission, Viewer, current_students
from courselight.services.jobs.queue import enqueue
from courselight.services.jobs.status import latest_job
from courselight.services.site import Site
from courselight.services.sources import known_kinds
from courselight.services.sync.freshness import Freshness, freshness
from courselight.store.tables.activity import (
    ActivityDay,
    Assessment,
    EventWeek,
    Item,
    Source,
    Submission,
)
from courselight.store.tables.courses import Membership
from courselight.store.tables.jobs import Job, JobState
from courselight.store.tables.platforms import Deployment


@dataclass(frozen=True)
class DataReport:
    lms: str | None  # `moodle`, `canvas` or another
    freshness: Freshness
    # What is stored, in all and by kind of source. A source's events count the people who clicked.
    totals: dict[Stream, int]
    by_source: dict[str, dict[Stream, int]]
    strangers: int  # seen in a log but on no class list, and so in no statistic
    can_refresh: bool
    refreshing: bool
    next_attempt_at: datetime | None  # after a sync that failed


def data_report(site: Site, viewer: Viewer) -> DataReport:
    viewer.require(Permission.CONFIGURE)
    course = viewer.course
    sync = latest_job(site, "sync_course", course.id)
    postponed = sync if sync and sync.state is JobState.WAITING and sync.attempts else None
    with site.database.read() as session:
        fresh = freshness(session, course)
        by_source = _stored_by_source(session, course.id)
        totals = {
            stream: sum(counts.get(stream, 0) for counts in by_source.values()) for stream in Stream
        }
        totals[Stream.ROSTER] = (
            session.scalar(select(func.count()).where(current_students(course.id))) or 0
        )
        totals[Stream.EVENTS] = _students_clicks(session, course.id)
        strangers = select(func.count()).where(
            Membership.course_id == course.id, Membership.role == Role.UNKNOWN
        )
        connected = {source.kind for source in fresh.sources}
        can_be_asked = any(
            kind.open and (name in connected or kind.applies(session, course))
            for name, kind in known_kinds().items()
        )
        return DataReport(
            lms=session.get_one(Deployment, course.deployment_id).platform.product,
            freshness=fresh,
            totals=totals,
            by_source=by_source,
            strangers=session.scalar(strangers) or 0,
            can_refresh=can_be_asked or course.roster_url is not None,
            refreshing=_is_under_way(sync),
            next_attempt_at=postponed.run_after if postponed else None,
        )


def refresh_now(site: Site, viewer: Viewer) -> None:
    viewer.require(Permission.CONFIGURE)
    with site.database.write() as session:
        if viewer.course.roster_url:
            enqueue(site, session, "read_roster", course_id=viewer.course.id)
        enqueue(site, session, "sync_course", course_id=viewer.course.id)


def _is_under_way(job: Job | None) -> bool:
    return job is not None and job.finished_at is None and not job.can_be_retried


def _stored_by_source(session: Session, course_id: int) -> dict[str, dict[Stream, int]]:
    measures = {
        Stream.ITEMS: (Item, func.count()),
        Stream.ASSESSMENTS: (Assessment, func.count()),
        Stream.SUBMISSIONS: (Submission, func.count()),
        Stream.EVENTS: (EventWeek, func.count(EventWeek.person_id.distinct())),
    }
    counts: dict[str, dict[Stream, int]] = {}
    for stream, (table, measure) in measures.items():
        query = select(Source.kind, measure).join_from(Source, table).group_by(Source.kind)
        for kind, count in session.execute(query.where(Source.course_id == course_id)):
            counts.setdefault(kind, {})[stream] = count
    return counts


def _students_clicks(session: Session, course_id: int) -> int:
    clicks = select(func.sum(ActivityDay.clicks)).join_from(ActivityDay, Membership)
    return session.scalar(clicks.where(current_students(course_id))) or 0
