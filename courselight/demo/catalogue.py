"""The courses that the small LMS offers, and whom a visitor can be in each."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from hashlib import sha256
from pathlib import Path
from zoneinfo import ZoneInfo

import polars as pl

from courselight.adapters.bundle.tables import read_records, read_table
from courselight.demo.simulation import DEFAULT_WEEKS_IN, ZONE, write_simulated_bundle
from courselight.errors import InputError

_SEED = 7
_WEEK = timedelta(weeks=1)
_LONGEST_COURSE = 52 * _WEEK  # for a course that names no end


@dataclass(frozen=True)
class Character:
    subject: str
    name: str | None


INSTRUCTOR = Character("demo-instructor", "Professor Tawny Owl (fictional)")


@dataclass(frozen=True)
class Offering:
    course: str  # as the bundle names it
    title: str
    series: str | None
    start: datetime | None
    end: datetime | None
    timezone: str
    size: int
    student: Character
    weeks: range  # those whose end can be replayed; empty where the course is shown as it is now

    def end_of_week(self, week: int) -> datetime:
        assert self.start is not None
        return self.start.astimezone(ZoneInfo(self.timezone)) + week * _WEEK


@dataclass(frozen=True)
class Catalogue:
    folder: Path
    simulated: bool
    offerings: dict[str, Offering]

    @property
    def key(self) -> str:
        """Tells one bundle's courses and learners from another's in a folder that is used again."""
        return "simulated" if self.simulated else sha256(bytes(self.folder)).hexdigest()[:12]


def simulated_catalogue(folder: Path, now: datetime) -> Catalogue:
    """New courses, or those already in `folder` carried on until `now`."""
    weeks_in = DEFAULT_WEEKS_IN
    if (folder / "courses.parquet").exists():
        start = read_table(folder, "courses")["start"][0]
        weeks_in = (now.astimezone(ZONE).date() - start.astimezone(ZONE).date()) // _WEEK
    current = write_simulated_bundle(folder, now, seed=_SEED, weeks_in=weeks_in, past_runs=2)
    runs = _offerings(folder, replay_until=None)
    return Catalogue(folder, True, {course: runs[course] for course in runs if course in current})


def bundle_catalogue(folder: Path, now: datetime) -> Catalogue:
    read_records(folder)  # a fault in any table is told now, not by a job after the first click
    offerings = _offerings(folder, replay_until=now)
    if not offerings:
        raise InputError(f"No course in {folder} has any enrolments, so there is nothing to show.")
    return Catalogue(folder.resolve(), False, offerings)


def _offerings(folder: Path, replay_until: datetime | None) -> dict[str, Offering]:
    # The student to play is the one who stays longest, so that any week can be opened as them.
    rosters = (
        read_table(folder, "enrolments")
        .sort("left_at", "enrolled_at", descending=[True, False], maintain_order=True)
        .group_by("course")
        .agg(pl.first("learner", "name"), size=pl.len())
    )
    courses = (
        read_table(folder, "courses").join(rosters, "course").sort("series", "start", "course")
    )
    return {
        row["course"]: Offering(
            course=row["course"],
            title=row["title"] or row["course"],
            series=row["series"],
            start=row["start"],
            end=row["end"],
            timezone=row["timezone"],
            size=row["size"],
            student=Character(row["learner"], row["name"]),
            weeks=_whole_weeks(row["start"], row["end"], replay_until),
        )
        for row in courses.iter_rows(named=True)
    }


def _whole_weeks(start: datetime | None, end: datetime | None, until: datetime | None) -> range:
    if start is None or until is None:
        return range(0)
    return range(1, (min(until, end or start + _LONGEST_COURSE) - start) // _WEEK + 1)
