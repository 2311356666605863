"""Writing to each subscriber whose hour has come, if there is something to say."""

from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from sqlalchemy import Select, func, select, update
from sqlalchemy.orm import Session

from courselight.i18n import use_language
from courselight.practice.planning import SESSION_LENGTH
from courselight.practice.reminding import Choice
from courselight.services.access import Permission, Viewer
from courselight.services.courses.calendar import not_ended_by
from courselight.services.features import Feature, course_features
from courselight.services.jobs.queue import enqueue_each
from courselight.services.outbox.letters import Letter
from courselight.services.outbox.posting import can_reach, post
from courselight.services.practice.overview import TopicSize, overview, topic_sizes
from courselight.services.reminders.figures import measure
from courselight.services.reminders.news import news_for, note_arrivals
from courselight.services.reminders.stop_links import stop_link
from courselight.services.reminders.subscriptions import KEY_PREFIX, choice_of, withdraw_older_than
from courselight.services.reminders.wording import Occasion, reminder
from courselight.services.site import Site
from courselight.store.tables.courses import Course, Membership
from courselight.store.tables.platforms import Deployment, Platform
from courselight.store.tables.practice import Answer, PracticeSession
from courselight.store.tables.reminders import Subscription

# The outbox would try for a day, and so deliver at night.
_WORTH_SENDING_FOR = timedelta(minutes=45)
_LAST_HOUR = timedelta(hours=1)  # of a course, in which a held-up message could outlive it
_LAPSES_AFTER = timedelta(weeks=8)  # without practice, in a course that has no end date


def queue_reminders(site: Site) -> None:
    now = site.now()
    with site.database.read() as session:
        due = _courses_due(session, now)
    with site.database.write() as session:
        withdraw_older_than(session, now - _WORTH_SENDING_FOR)
        enqueue_each(site, session, "send_reminders", due)


def send_reminders(site: Site, course_id: int) -> None:
    now = site.now()
    with site.database.write() as session:
        latest = note_arrivals(session, course_id, now)
    letters: dict[int, Letter] = {}
    figures = None
    with site.database.read() as session:
        sizes = topic_sizes(session.connection(), course_id, now)
        for reader, course, member in _due(session, now, course_id):
            viewer = Viewer(course, member, member.role, course_features(session, course))
            if occasion := _occasion(site, session, viewer, reader, latest, sizes):
                figures = figures or measure(session, course, now)
                use_language(reader.language)
                link = stop_link(site, course_id, reader.person_id)
                letters[reader.person_id] = reminder(course, reader, occasion, figures, link)
    use_language("en")
    with site.database.write() as session:
        today = session.get_one(Course, course_id).day_of(now)
        for person_id, letter in letters.items():
            still_wanted = session.scalar(
                update(Subscription)
                .filter_by(course_id=course_id, person_id=person_id)
                .where(Subscription.reminders | Subscription.news)
                .values(written_on=today, known_arrival=latest)
                .returning(Subscription.person_id)
            )
            if still_wanted:
                key = f"{KEY_PREFIX}{today}"
                post(site, session, letter, course_id=course_id, recipient_id=person_id, key=key)


def _subscribed(now: datetime) -> Select[Subscription, Course, Membership]:
    return (
        select(Subscription, Course, Membership)
        .join(Course, Course.id == Subscription.course_id)
        .join(Membership, Membership.course_id == Course.id)
        .join(Deployment, Deployment.id == Course.deployment_id)
        .join(Platform, Platform.id == Deployment.platform_id)
        .where(Membership.person_id == Subscription.person_id, Membership.left_at.is_(None))
        .where(Subscription.reminders | Subscription.news, Deployment.approved, Platform.enabled)
        .where(Course.replayed_at.is_(None))
        .where(not_ended_by(now + _LAST_HOUR))
    )


def _courses_due(session: Session, now: datetime) -> set[int]:
    """Of a course's readers who chose alike, the one who has waited longest is due first."""
    alike = (Course.id, Course.timezone, Subscription.every_days, Subscription.hour)
    longest = func.min(func.coalesce(Subscription.written_on, date.min))
    groups = _subscribed(now).with_only_columns(*alike, longest, maintain_column_froms=True)
    return {
        course_id
        for course_id, zone, every_days, hour, written_on in session.execute(
            groups.group_by(*alike)
        )
        if Choice(reminders=True, every_days=every_days, hour=hour).is_time(
            now.astimezone(ZoneInfo(zone)), written_on
        )
    }


def _due(
    session: Session, now: datetime, course_id: int
) -> list[tuple[Subscription, Course, Membership]]:
    rows = session.execute(_subscribed(now).where(Course.id == course_id))
    return [
        (reader, course, member)
        for reader, course, member in rows
        if choice_of(reader).is_time(now.astimezone(course.zone), reader.written_on)
    ]


def _occasion(
    site: Site,
    session: Session,
    viewer: Viewer,
    reader: Subscription,
    latest: int,
    sizes: list[TopicSize],
) -> Occasion | None:
    course, now = viewer.course, site.now()
    if not viewer.can(Permission.PRACTISE, Feature.PRACTICE):
        return None
    if not can_reach(site, session, course, viewer.membership.person):
        return None
    practised_at = session.scalar(
        select(func.max(Answer.answered_at))
        .join(PracticeSession)
        .filter_by(course_id=course.id, person_id=viewer.person_id)
    )
    heard_from = max(reader.chosen_at, practised_at or reader.chosen_at)
    if course.ends_at is None and heard_from < now - _LAPSES_AFTER:
        return None
    midnight = course.midnight(course.day_of(now))
    needs_reminding = reader.reminders and not (practised_at and practised_at >= midnight)
    news = news_for(session, reader, latest, now) if reader.news else {}
    ready = overview(site, viewer, sizes=sizes).planned if news or needs_reminding else 0
    return Occasion(min(ready, SESSION_LENGTH), news) if ready else None
