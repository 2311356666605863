"""How practice works in one course, as its instructor has chosen."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime, time, tzinfo

from sqlalchemy import BindParameter, bindparam, delete, func, select
from sqlalchemy.orm import Session

from courselight.errors import InputError
from courselight.i18n import _
from courselight.practice.strategies import REST_MINUTES, Strategy
from courselight.services.access import Permission, Viewer
from courselight.services.courses.locking import lock_course
from courselight.services.practice.topics import topic_titles
from courselight.services.site import Site
from courselight.store.tables.memory_model import MemoryFit
from courselight.store.tables.practice import Answer, PracticeSession
from courselight.store.tables.practice_settings import ExamDate, PracticeOptions

LONGEST_REST_MINUTES = 24 * 60
LONGEST_TITLE = 80
MOST_EXAMS = 50
_MOST_DAYS_AHEAD = 3 * 365

_COURSE: BindParameter[int] = bindparam("course")
_OPTIONS = select(PracticeOptions.__table__).where(PracticeOptions.course_id == _COURSE)
_EXAMS = (
    select(ExamDate.id, ExamDate.title, ExamDate.day, ExamDate.topic_keys)
    .where(ExamDate.course_id == _COURSE)
    .order_by(ExamDate.day, ExamDate.id)
)


@dataclass(frozen=True)
class ExamDay:
    id: int
    title: str
    day: date
    topic_ids: frozenset[int] | None  # None for all topics

    def covers(self, topic_id: int) -> bool:
        return self.topic_ids is None or topic_id in self.topic_ids

    def moment(self, zone: tzinfo) -> datetime:
        """The time for which recall is forecast: noon, as the hour is not asked for."""
        return datetime.combine(self.day, time(12), zone)


@dataclass(frozen=True)
class PracticeSettings:
    anonymous: bool = False  # staff may see no name beside a practice result
    show_class_figures: bool = False  # to students, beside their own
    competition: bool = False
    strategy: Strategy = Strategy.MEMORY
    rest_minutes: int = REST_MINUTES
    exams: tuple[ExamDay, ...] = ()  # by date, past ones included

    def next_exam(self, today: date, topic_id: int | None = None) -> ExamDay | None:
        """The first from today on, or with `topic_id` the first that covers this topic."""
        coming = (exam for exam in self.exams if exam.day >= today)
        return next((exam for exam in coming if topic_id is None or exam.covers(topic_id)), None)


def practice_settings(session: Session, course_id: int) -> PracticeSettings:
    exams = _exams(session, course_id)
    stored = session.connection().execute(_OPTIONS, {"course": course_id}).first()
    if stored is None:
        return PracticeSettings(exams=exams)
    return PracticeSettings(
        anonymous=stored.anonymous_since is not None,
        show_class_figures=stored.show_class_figures,
        competition=stored.competition,
        strategy=stored.strategy,
        rest_minutes=stored.rest_minutes,
        exams=exams,
    )


def anonymity_is_binding(session: Session, course_id: int) -> bool:
    """Whether a student has answered under the promise, which then cannot be taken back."""
    promised = (
        select(Answer.id)
        .join(PracticeSession)
        .join(PracticeOptions, PracticeOptions.course_id == PracticeSession.course_id)
        .where(
            PracticeSession.course_id == course_id,
            Answer.counts,
            Answer.answered_at >= PracticeOptions.anonymous_since,
        )
    )
    return session.scalar(promised.limit(1)) is not None


def latest_fit(session: Session, course_id: int) -> MemoryFit | None:
    return session.get(MemoryFit, course_id)


def save_practice_settings(site: Site, viewer: Viewer, chosen: PracticeSettings) -> None:
    """All but the exams, which are added and removed one by one."""
    viewer.require(Permission.CONFIGURE)
    if not 1 <= chosen.rest_minutes <= LONGEST_REST_MINUTES:
        raise InputError(_("A rest lasts from 1 to %d minutes.") % LONGEST_REST_MINUTES)
    course_id = viewer.course.id
    with site.database.write() as session:
        lock_course(session, course_id)
        if not chosen.anonymous and anonymity_is_binding(session, course_id):
            raise InputError(_("Students have answered anonymously, so practice stays anonymous."))
        options = session.get(PracticeOptions, course_id) or PracticeOptions(course_id=course_id)
        since = options.anonymous_since or site.now()
        options.anonymous_since = since if chosen.anonymous else None
        options.show_class_figures = chosen.show_class_figures
        options.competition = chosen.competition
        options.strategy = chosen.strategy
        options.rest_minutes = chosen.rest_minutes
        session.add(options)


def add_exam_date(
    site: Site, viewer: Viewer, title: str, day: date, topic_keys: Collection[str] = ()
) -> None:
    """No `topic_keys` means all topics. The same title on the same day replaces the earlier one."""
    viewer.require(Permission.CONFIGURE)
    course_id, title = viewer.course.id, " ".join(title.split()) or _("Exam")
    days_ahead = (day - viewer.course.day_of(site.now())).days
    if days_ahead < 0:
        raise InputError(_("That day has passed."))
    if days_ahead > _MOST_DAYS_AHEAD:
        raise InputError(_("The year of %s looks wrong.") % day.isoformat())
    if len(title) > LONGEST_TITLE:
        raise InputError(_("An exam's name has at most %d characters.") % LONGEST_TITLE)
    with site.database.write() as session:
        lock_course(session, course_id)
        if not set(topic_keys) <= _topic_ids(session, course_id).keys():
            raise InputError(_("One of these topics is no longer in the course."))
        session.execute(delete(ExamDate).filter_by(course_id=course_id, title=title, day=day))
        count = select(func.count(ExamDate.id)).filter_by(course_id=course_id)
        if session.execute(count).scalar_one() >= MOST_EXAMS:
            raise InputError(_("A course has at most %d exam dates.") % MOST_EXAMS)
        keys = sorted(set(topic_keys)) or None
        session.add(ExamDate(course_id=course_id, title=title, day=day, topic_keys=keys))


def remove_exam_date(site: Site, viewer: Viewer, exam_id: int) -> None:
    viewer.require(Permission.CONFIGURE)
    with site.database.write() as session:
        session.execute(delete(ExamDate).filter_by(course_id=viewer.course.id, id=exam_id))


def _exams(session: Session, course_id: int) -> tuple[ExamDay, ...]:
    rows = session.connection().execute(_EXAMS, {"course": course_id}).all()
    ids = _topic_ids(session, course_id) if any(row.topic_keys for row in rows) else {}
    return tuple(
        ExamDay(
            id_, title, day, frozenset(ids[key] for key in keys if key in ids) if keys else None
        )
        for id_, title, day, keys in rows
    )


def _topic_ids(session: Session, course_id: int) -> dict[str, int]:
    return {topic.key: topic.id for topic in topic_titles(session, course_id)}
