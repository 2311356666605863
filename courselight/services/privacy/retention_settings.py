"""The admin's say in retention: seeing what a period would delete, setting it, keeping a course."""

from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import delete, func, select

from courselight.errors import InputError
from courselight.i18n import _
from courselight.services.courses.locking import lock_course
from courselight.services.history.finished import finished_course_ids
from courselight.services.privacy.expiry import announce, enrolments_ended_before
from courselight.services.privacy.retention import MONTHS, NOTICE, Fate, Period, fates, periods
from courselight.services.site import Site
from courselight.store.tables.looks import Look
from courselight.store.tables.platforms import Platform
from courselight.store.tables.recommendations import ListedEnrolment
from courselight.store.tables.retention import DeletionNotice, KeptCourse, RetentionPeriod, Subject
from courselight.store.upsert import add_missing


@dataclass(frozen=True)
class Overview:
    periods: dict[Subject, Period]
    announced: list[Fate]
    kept: list[Fate]


@dataclass(frozen=True)
class Preview:
    """What would be gone when the notice ends."""

    by: datetime
    courses: list[Fate] = field(default_factory=list)
    learnt_from: int = 0  # of those courses, how many the models learn from
    left_to_learn_from: int = 0
    rows: int = 0  # enrolments, or entries in the log


@dataclass(frozen=True)
class Coming:
    courses: int
    first_at: datetime | None
    shortened: dict[Subject, Period]  # those that delete rows, while their notice runs


def overview(site: Site) -> Overview:
    with site.database.read() as session:
        chosen = periods(session)
        marked = DeletionNotice.course_id.is_not(None) | KeptCourse.course_id.is_not(None)
        found = fates(session, chosen, marked)
    announced = [fate for fate in found if fate.notice_stands]
    announced.sort(key=lambda fate: fate.announced_for or fate.last_use)
    return Overview(chosen, announced, [fate for fate in found if fate.kept])


def coming_deletions(site: Site) -> Coming:
    now, state = site.now(), overview(site)
    shortened = {
        subject: period
        for subject in (Subject.ENROLMENTS, Subject.LOG)
        if (period := state.periods[subject]).is_pending(now)
    }
    first_at = state.announced[0].announced_for if state.announced else None
    return Coming(len(state.announced), first_at, shortened)


def preview(site: Site, subject: Subject, months: int | None) -> Preview:
    period, by = Period(_checked(months)), site.now() + NOTICE
    cutoff = period.cutoff(by)
    if cutoff is None:
        return Preview(by)
    with site.database.read() as session:
        if subject is Subject.LOG:
            old = select(func.count(Look.id)).where(Look.at < cutoff)
            return Preview(by, rows=session.scalars(old).one())
        if subject is Subject.ENROLMENTS:
            old = select(func.count(ListedEnrolment.learner)).where(enrolments_ended_before(cutoff))
            return Preview(by, rows=session.scalars(old).one())
        going = [
            fate
            for fate in fates(session, periods(session) | {subject: period})
            if fate.subject is subject and fate.due_at and fate.due_at <= by
        ]
        history = {
            course_id
            for platform_id in session.scalars(select(Platform.id)).all()
            for course_id in finished_course_ids(session, platform_id)
        }
    lost = len(history & {fate.course.id for fate in going})
    return Preview(by, going, lost, len(history) - lost)


def set_period(site: Site, subject: Subject, months: int | None) -> None:
    """Deletes nothing. It announces what is due, and withdraws the notices that no longer hold."""
    with site.database.write() as session:
        period = periods(session)[subject].changed_to(_checked(months), site.now())
        session.merge(RetentionPeriod(subject=subject, **vars(period)))
        announce(site, session)


def keep_course(site: Site, course_id: int, *, keep: bool) -> None:
    """A course that is let go again gets a whole new notice."""
    with site.database.write() as session:
        lock_course(session, course_id)
        if keep:
            add_missing(session, KeptCourse, [{"course_id": course_id, "kept_at": site.now()}])
        else:
            session.execute(delete(KeptCourse).filter_by(course_id=course_id))
        announce(site, session)


def _checked(months: int | None) -> int | None:
    if months is not None and months not in MONTHS:
        raise InputError(_("Choose one of the periods in the list."))
    return months
