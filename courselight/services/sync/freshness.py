"""How far a course's data can be trusted. What is missing or stale is unknown, never zero."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session, joinedload

from courselight.records.periods import Period, joined
from courselight.records.streams import Stream
from courselight.services.sources import source_label
from courselight.store.tables.activity import Feed, Source
from courselight.store.tables.courses import Course

# An uploaded log vouches only for the time between its first and last rows.
QUIET_SPELL = timedelta(days=3)


@dataclass(frozen=True)
class SourceFreshness:
    kind: str
    label: str
    succeeded_at: datetime | None  # when a sync last ran through without an error
    error: str | None  # of the latest sync; the data from before it is still there
    feeds: dict[Stream, Feed]  # for each stream its rows, what was dropped, and its own error

    @property
    def gives(self) -> list[Stream]:
        return [stream for stream, feed in self.feeds.items() if feed.succeeded_at or feed.covered]

    @property
    def lacks(self) -> dict[Stream, str]:
        """What the source cannot give, and why."""
        return {stream: feed.not_offered for stream, feed in self.feeds.items() if feed.not_offered}

    @property
    def gaps(self) -> list[str]:
        return list(dict.fromkeys(feed.gap for feed in self.feeds.values() if feed.gap))

    @property
    def partial(self) -> bool:
        """Whether the latest sync brought some of what the source has, but not all."""
        failed = [bool(feed.error) for feed in self.feeds.values() if not feed.not_offered]
        return bool(self.gaps) or (any(failed) and not all(failed))


@dataclass(frozen=True)
class Freshness:
    sources: list[SourceFreshness]

    @property
    def activity_until(self) -> datetime | None:
        """Up to when clicks are known. None where the course has no source of clicks."""
        return self.until(Stream.EVENTS)

    @property
    def activity_from(self) -> datetime | None:
        """Since when clicks are known without a break; often long before the course began."""
        periods = self.periods(Stream.EVENTS)
        return periods[-1].start if periods else None

    @property
    def watched(self) -> list[Period]:
        """The time for which clicks are known, across quiet spells."""
        return joined(self.periods(Stream.EVENTS), bridging=QUIET_SPELL)

    def until(self, stream: Stream) -> datetime | None:
        periods = self.periods(stream)
        return periods[-1].end if periods else None

    def periods(self, stream: Stream) -> list[Period]:
        """The time for which some source has given all of `stream`."""
        feeds = [source.feeds[stream] for source in self.sources if stream in source.feeds]
        return joined(period for feed in feeds for period in feed.periods)


def freshness(session: Session, course: Course) -> Freshness:
    query = select(Source).filter_by(course_id=course.id).options(joinedload(Source.feeds))
    return Freshness(
        [_of(source) for source in session.scalars(query.order_by(Source.id)).unique()]
    )


def _of(source: Source) -> SourceFreshness:
    feeds = sorted(source.feeds, key=lambda feed: list(Stream).index(feed.stream))
    return SourceFreshness(
        kind=source.kind,
        label=source_label(source.kind),
        succeeded_at=source.succeeded_at,
        error=source.error,
        feeds={feed.stream: feed for feed in feeds},
    )
