"""Storing what a source gives: each page in one transaction with its cursor and its roll-up."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime

import polars as pl
from sqlalchemy import select
from sqlalchemy.orm import Session

from courselight.adapters.interface import Page, Roster, rows_of
from courselight.errors import PassingError
from courselight.i18n import _
from courselight.records.periods import BEGINNING, Period, joined
from courselight.records.schemas import TIME
from courselight.records.streams import Stream
from courselight.roles import Role
from courselight.services.courses.calendar import course_now
from courselight.services.courses.roster import apply_roster, member_ids
from courselight.services.jobs.queue import enqueue
from courselight.services.site import Site
from courselight.services.sync.alignment import aligned_course
from courselight.services.sync.replay import members_then, rows_then
from courselight.store.activity.coursework import put_listed, put_submissions, remove_unlisted_work
from courselight.store.activity.events import add_events, remove_events
from courselight.store.tables.activity import Assessment, Feed, Item, Source
from courselight.store.tables.courses import Course, Membership


class SourceChangedError(PassingError):
    """What was being read no longer fits the source's or the course's settings."""


def receive(
    site: Site, source: Source, stream: Stream, pages: Iterable[Page], *, analyse: bool = True
) -> None:
    """Store what a source sends unasked, such as an upload. One page is all or nothing."""
    with site.database.write() as session:
        aligned_course(session, source.course_id)
        source = session.get(Source, source.id) or source
    store_pages(site, source, stream, pages)
    with site.database.write() as session:
        stored = session.get_one(Source, source.id)
        stored.succeeded_at, stored.error = site.now(), None
        if analyse:
            enqueue(site, session, "analyse_course", course_id=source.course_id)


def store_roster(site: Site, source: Source, roster: Roster) -> None:
    with open_feed(site, source, Stream.ROSTER) as (session, course, feed):
        now, members = course_now(site, course), members_then(course, roster.members)
        # A bundle lists students only, and says nothing of who teaches.
        lists_staff = any(member.role is not Role.STUDENT for member in members)
        apply_roster(
            site,
            session,
            course,
            members,
            complete=roster.gap is None,
            now=now,
            lists_staff=lists_staff,
        )
        feed.rows, feed.gap = len(members), roster.gap
        if roster.gap is None:
            feed.periods = [Period(BEGINNING, now)]
        _succeeded(site, feed)


def store_pages(site: Site, source: Source, stream: Stream, pages: Iterable[Page]) -> None:
    began, count, dropped, gap = site.now(), 0, Counter[str](), None
    for page in pages:
        rows = rows_of(page, stream)
        with open_feed(site, source, stream) as (session, course, feed):
            rows = rows_then(course, stream, rows)
            if stream is Stream.ASSESSMENTS and page.whole and page.gap is None:
                remove_unlisted_work(session, source, rows["assessment"])
            _store_rows(site, session, course, source, stream, rows, whole=page.whole)
            if page.cursor is not None:
                feed.cursor = page.cursor
            if stream is Stream.EVENTS:
                _cover(feed, page, course_now(site, course))
            count, gap = count + rows.height, page.gap or gap
            dropped.update(page.dropped)
            if count or dropped or page.whole:
                feed.rows, feed.dropped = count, dict(dropped)
            feed.gap = gap or feed.gap
    with open_feed(site, source, stream) as (session, course, feed):
        feed.gap = gap
        if stream is not Stream.EVENTS and gap is None:
            feed.periods = [Period(BEGINNING, course.replayed_at or began)]
        _succeeded(site, feed)


@contextmanager
def open_feed(site: Site, source: Source, stream: Stream) -> Iterator[tuple[Session, Course, Feed]]:
    """A transaction on one stream of `source`, provided that nobody has changed that meanwhile."""
    with site.database.write() as session:
        course = aligned_course(session, source.course_id)
        current = session.get(Source, source.id)
        if current is None or current.revision != source.revision:
            raise SourceChangedError(_("The settings changed while the data was being read."))
        feed = session.get(Feed, (source.id, stream))
        if feed is None:
            feed = Feed(source_id=source.id, stream=stream)
            session.add(feed)
            session.flush()
        yield session, course, feed


def _store_rows(
    site: Site,
    session: Session,
    course: Course,
    source: Source,
    stream: Stream,
    rows: pl.DataFrame,
    *,
    whole: bool,
) -> None:
    if rows.is_empty() and not whole:
        return
    # PostgreSQL cannot hold this character in text.
    rows = rows.with_columns(pl.col(pl.String).str.replace_all("\0", "", literal=True))
    if stream is Stream.ITEMS or stream is Stream.ASSESSMENTS:
        put_listed(
            session, Item if stream is Stream.ITEMS else Assessment, source, rows, whole=whole
        )
        return
    rows = by_person(site, session, course, rows)
    if stream is Stream.SUBMISSIONS:
        put_submissions(session, source, rows, whole=whole)
        return
    if whole:
        remove_events(session, course, source.id)
    add_events(session, course, source.id, _since_opting_in(session, course, rows))


def by_person(site: Site, session: Session, course: Course, rows: pl.DataFrame) -> pl.DataFrame:
    """With `person_id` for `learner`, and without the rows of anyone who may not be analysed."""
    people = member_ids(site, session, course, rows["learner"].unique().sort().to_list())
    person_id = pl.col("learner").replace_strict(people, default=None, return_dtype=pl.Int64)
    return rows.with_columns(person_id=person_id).drop("learner").drop_nulls("person_id")


def _since_opting_in(session: Session, course: Course, events: pl.DataFrame) -> pl.DataFrame:
    returned = select(Membership.person_id, Membership.opted_in_at).where(
        Membership.course_id == course.id, Membership.opted_in_at.is_not(None)
    )
    if not (since := dict(session.execute(returned).all())):
        return events
    first = pl.col("person_id").replace_strict(since, default=None, return_dtype=TIME)
    return events.filter(first.is_null() | (pl.col("time") >= first))


def _cover(feed: Feed, page: Page, now: datetime) -> None:
    periods = [] if page.whole else feed.periods
    if page.covers:
        periods.append(Period(page.covers.start, min(page.covers.end, now)))
    feed.periods = joined(periods)


def _succeeded(site: Site, feed: Feed) -> None:
    feed.succeeded_at, feed.error, feed.not_offered = site.now(), None, None
