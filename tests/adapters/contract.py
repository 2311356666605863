"""The promises that every adapter keeps.

An adapter's own test file inherits them, and supplies a source that holds a known course:

    class TestMoodle(AdapterContract):
        @pytest.fixture
        def subject(self, moodle):
            return Subject(open=lambda: MoodleAdapter(moodle.url, ...), window=..., students=...)
"""

import json
import shutil
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from itertools import islice

import polars as pl
import pytest

from courselight.adapters.interface import Adapter, pages_of, rows_of
from courselight.errors import CourselightError, PassingError
from courselight.records.periods import Period
from courselight.records.streams import Stream
from courselight.roles import Role
from courselight.services.sources import SourceKind, connect_source, known_kinds
from courselight.services.sync.course import sync_course
from courselight.services.sync.freshness import freshness
from courselight.store.records import load_records
from courselight.store.tables.courses import Membership, Person
from tests.support.factories import make_course

PAGED = [stream for stream in Stream if stream is not Stream.ROSTER]


@dataclass(frozen=True, kw_only=True)
class Subject:
    """A source and the truth about its course. None stands for a stream that it cannot give.

    Let the source hold more than one page of whatever it pages.
    """

    open: Callable[[], Adapter]
    window: Period  # from the course's start to the source's present
    students: set[str] | None = None  # the LMS's ids of those now enrolled
    items: set[str] | None = None
    assessments: set[str] | None = None
    submissions: set[tuple[str, str]] | None = None  # learner and assessment
    clicks: dict[str, int] | None = None  # by learner
    # Makes the source fail from now on, as by revoking its token.
    break_down: Callable[[], object]
    # Has this learner click once at this time. None for a source that never changes.
    click: Callable[[str, datetime], object] | None = None
    secrets: list[str] = field(default_factory=list)  # which no message or cursor may hold

    def offers(self, stream):
        truths = (self.students, self.items, self.assessments, self.submissions, self.clicks)
        return truths[list(Stream).index(stream)] is not None

    def pages(self, stream, cursor=None):
        with closing(self.open()) as adapter:
            return list(pages_of(adapter, stream, cursor, self.window))

    def roster(self):
        with closing(self.open()) as adapter:
            return adapter.roster()


class Synced:
    """A course that has the subject as its one source."""

    def __init__(self, site, subject, monkeypatch):
        self.site, self.subject = site, subject
        kind = SourceKind(label="Under test", open=lambda *_: self.subject.open())
        monkeypatch.setitem(known_kinds(), "under_test", kind)
        self.course = make_course(site, starts_at=subject.window.start, ends_at=None)
        connect_source(site, self.course.id, "under_test", {})

    def sync(self):
        """What is stored afterwards, in the subject's terms."""
        sync_course(self.site, self.course.id)
        return self.stored()

    def stored(self):
        if not self.subject.offers(Stream.ROSTER):
            self._count_everyone_as_a_student()
        with self.site.database.read() as session:
            records = load_records(session, [self.course.id])
            lms_id = {str(person.id): person.lms_id for person in session.query(Person)}
        current = records.enrolments.filter(pl.col("left_at").is_null())
        attempts = records.submissions.select("learner", "assessment").rows()
        clicks = records.activity.group_by("learner").agg(pl.sum("count")).rows()
        return {
            "students": {lms_id[learner] for learner in current["learner"]},
            "items": set(records.items["item"]),
            "assessments": set(records.assessments["assessment"]),
            "submissions": {(lms_id[learner], assessment) for learner, assessment in attempts},
            "attempts": len(attempts),
            "clicks": {lms_id[learner]: count for learner, count in clicks},
        }

    def freshness(self):
        with self.site.database.read() as session:
            return freshness(session, self.course)

    def _count_everyone_as_a_student(self):
        with self.site.database.write() as session:
            session.query(Membership).update({"role": Role.STUDENT})


class AdapterContract:
    @pytest.fixture
    def database_url(self, sqlite_template, tmp_path):
        """The store has its own tests on both databases."""
        return f"sqlite:///{shutil.copy(sqlite_template, tmp_path)}"

    @pytest.fixture
    def synced(self, site, clock, subject, monkeypatch):
        clock.now = subject.window.end
        return Synced(site, subject, monkeypatch)

    def test_a_sync_stores_exactly_what_the_source_holds(self, subject, synced):
        stored = synced.sync()
        for name in ("students", "items", "assessments", "submissions", "clicks"):
            if (truth := getattr(subject, name)) is not None:
                assert stored[name] == truth, name

    def test_what_it_cannot_give_is_said_and_never_passed_off_as_empty(self, subject, synced):
        synced.sync()
        (source,) = synced.freshness().sources
        assert source.gives == [stream for stream in Stream if subject.offers(stream)]
        assert set(source.lacks) == {stream for stream in Stream if not subject.offers(stream)}
        assert all(source.lacks.values())

    def test_rows_keep_to_their_ranges_and_words(self, subject):
        checks = {
            Stream.ITEMS: pl.col("item") != "",
            Stream.ASSESSMENTS: pl.col("kind").is_in(["assignment", "quiz", "exam"]),
            Stream.SUBMISSIONS: pl.col("score").is_between(0, 100),
            Stream.EVENTS: (pl.col("count") >= 0) & (pl.col("learner") != ""),
        }
        for stream in filter(subject.offers, PAGED):
            for page in subject.pages(stream):
                assert rows_of(page, stream).filter(~checks[stream]).is_empty(), stream
        for member in subject.roster().members if subject.offers(Stream.ROSTER) else ():
            assert member.lms_id or member.subject
            assert member.outcome in (None, "pass", "fail", "withdrawn")

    def test_cursors_survive_storage_and_hold_no_secret(self, subject):
        for stream in filter(subject.offers, PAGED):
            for page in subject.pages(stream):
                stored = json.dumps(page.cursor)
                assert json.loads(stored) == page.cursor
                assert not any(secret in stored for secret in subject.secrets)

    def test_syncing_again_changes_nothing(self, synced):
        assert synced.sync() == synced.sync()

    @pytest.mark.parametrize("pages", [1, 2])
    def test_a_sync_cut_short_is_finished_by_the_next(self, subject, synced, monkeypatch, pages):
        whole = Synced(synced.site, subject, monkeypatch)
        whole.sync()
        cut = Synced(synced.site, replace(subject, open=_cut_short(subject, pages)), monkeypatch)
        with suppress(PassingError):
            cut.sync()
        cut.subject = subject
        assert cut.sync() == whole.stored()

    def test_a_new_click_is_added_once(self, subject, synced, clock):
        expected = synced.sync()["clicks"]
        if subject.click:
            learner = min(expected)
            clock.advance(days=1)
            subject.click(learner, clock.now - timedelta(hours=2))
            expected[learner] += 1
        assert synced.sync()["clicks"] == expected
        assert synced.sync()["clicks"] == expected

    def test_a_broken_source_says_so_and_the_last_good_data_stays(self, subject, synced, clock):
        before, until = synced.sync(), synced.freshness().activity_until
        subject.break_down()
        clock.advance(days=1)
        with pytest.raises(CourselightError):
            synced.sync()
        assert synced.stored() == before
        assert synced.freshness().activity_until == until
        (source,) = synced.freshness().sources
        assert source.succeeded_at == subject.window.end
        assert "unexpected" not in source.error
        assert not any(secret in source.error for secret in subject.secrets)


def _cut_short(subject, pages):
    """Opens adapters whose every stream times out after so many pages."""

    def cut(read):
        def first_pages(cursor, window):
            yield from islice(read(cursor, window), pages)
            raise PassingError("The source did not answer in time.")

        return first_pages

    def open_adapter():
        adapter = subject.open()
        for stream in PAGED:
            setattr(adapter, stream, cut(getattr(adapter, stream)))
        return adapter

    return open_adapter
