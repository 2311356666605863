"""One run of a course as arrays of students by weeks. Weeks run from the course's first day."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta
from itertools import pairwise
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import polars as pl
from numpy.typing import NDArray

from courselight.analytics.knowledge.matching import lasting_names
from courselight.records.activity_classes import ACTIVITY_CLASSES, activity_class
from courselight.records.course_records import CourseRecords
from courselight.records.periods import Period

Flags = NDArray[np.bool_]
Numbers = NDArray[Any]

_WEEK = timedelta(weeks=1)
_MOST_WEEKS = 156


@dataclass(frozen=True)
class Behaviour:
    learners: list[str]
    teaching: Flags  # by week
    passed: Flags  # by student
    marks: Numbers | None  # by student, with missing work as zero
    present: Flags  # student, week: enrolled throughout a teaching week whose clicks are known
    active: Numbers  # student, week: days with any click
    days: Numbers  # student, week, feature class
    first_day: Numbers  # student, week, feature class: of the week, where `days` is not zero
    first_opened: pl.DataFrame  # student, name (see `matching`), week; of titled items

    def stretched_to(self, teaching: Flags) -> "Behaviour":
        """On another run's calendar, each of whose teaching weeks is as far through the course."""
        ours, theirs = np.flatnonzero(self.teaching), np.flatnonzero(teaching)
        source = np.zeros(len(teaching), int)
        source[theirs] = ours[_as_far_through(len(theirs), len(ours))]
        following = np.searchsorted(ours, self.first_opened["week"]).clip(0, len(ours) - 1)
        opened_in = theirs[_as_far_through(len(ours), len(theirs))[following]]
        return replace(
            self,
            teaching=teaching,
            present=self.present[:, source] & teaching,
            active=self.active[:, source] * teaching,
            days=self.days[:, source],
            first_day=self.first_day[:, source],
            first_opened=self.first_opened.with_columns(week=opened_in),
        )


def behaviour_of(records: CourseRecords, known: Sequence[Period]) -> Behaviour:
    """Of the one course in `records`, which has a start and an end. Clicks are complete for
    the periods `known`. Students without an outcome count as not having passed."""
    course = records.courses.row(0, named=True)
    zone = ZoneInfo(course["timezone"])
    first = course["start"].astimezone(zone).date()
    length = min(max(1, round((course["end"] - course["start"]) / _WEEK)), _MOST_WEEKS)
    edges = [datetime.combine(first + week * _WEEK, time(), zone) for week in range(length + 1)]
    weeks = [Period(start, end) for start, end in pairwise(edges)]
    days_off = [(day - first).days // 7 for day in course["holidays"] or ()]
    teaching = np.array([days_off.count(week) < 4 for week in range(length)])
    teaching |= not teaching.any()
    complete = [any(p.start <= week.start and week.end <= p.end for p in known) for week in weeks]

    students = records.enrolments.with_row_index("student")
    seconds = np.array([edge.timestamp() for edge in edges])
    joined = students["enrolled_at"].dt.epoch("s").cast(float).fill_null(-np.inf).to_numpy()
    left = students["left_at"].dt.epoch("s").cast(float).fill_null(np.inf).to_numpy()
    enrolled = (joined[:, None] <= seconds[:-1] + 86400) & (left[:, None] >= seconds[1:])

    clicks = (
        records.activity.join(students.select("learner", "student"), "learner")
        .with_columns(day=(pl.col("day") - first).dt.total_days())
        .filter(pl.col("day") < length * 7)
    )
    used = _daily_use(clicks, records.items, students.height, length)
    return Behaviour(
        learners=students["learner"].to_list(),
        teaching=teaching,
        passed=students["outcome"].eq_missing("pass").to_numpy(),
        marks=_marks(records, students),
        present=enrolled & teaching & np.array(complete),
        active=used.any(axis=3).sum(axis=2, dtype=np.int8),
        days=used[..., :-1].sum(axis=2, dtype=np.int8),
        first_day=used[..., :-1].argmax(axis=2).astype(np.int8),
        first_opened=_first_opened(clicks, records.items),
    )


def stacked(runs: Sequence[Behaviour], part: Callable[[Behaviour], Numbers]) -> Numbers:
    """One array for the students of all `runs`, which are on one calendar."""
    return np.concatenate([part(run) for run in runs])


def items_opened(run: Behaviour, groups: Mapping[str, str], before: int) -> dict[str, Numbers]:
    """How many items of each group every student had opened before the week of this index."""
    opened = run.first_opened.filter(pl.col("week") < before, pl.col("name").is_in(list(groups)))
    grouped = opened.group_by(pl.col("name").replace(groups))
    return {
        group: np.bincount(rows["student"], minlength=len(run.learners))
        for (group,), rows in grouped
    }


def _as_far_through(weeks: int, other_weeks: int) -> Numbers:
    return (2 * np.arange(weeks) + 1) * other_weeks // (2 * weeks)


def _daily_use(clicks: pl.DataFrame, items: pl.DataFrame, students: int, weeks: int) -> Flags:
    """By student, week, weekday and feature class, with a last class for clicks of unknown kind."""
    kinds = (
        clicks.select("item", "kind")
        .unique()
        .join(items.select("item", listed_as="kind"), "item", how="left")
        .select(
            "item",
            "kind",
            feature=pl.coalesce(activity_class(pl.col("kind")), activity_class(pl.col("listed_as")))
            .to_physical()
            .fill_null(len(ACTIVITY_CLASSES)),
        )
    )
    rows = clicks.filter(pl.col("day") >= 0).join(kinds, ["item", "kind"], nulls_equal=True)
    used = np.zeros((students, weeks * 7, len(ACTIVITY_CLASSES) + 1), bool)
    used[tuple(rows[column].to_numpy() for column in ("student", "day", "feature"))] = True
    return used.reshape(students, weeks, 7, len(ACTIVITY_CLASSES) + 1)


def _first_opened(clicks: pl.DataFrame, items: pl.DataFrame) -> pl.DataFrame:
    names = lasting_names(
        items.sort("position", "item", nulls_last=True)["item", "kind", "title"].rows()
    )
    named = pl.DataFrame(list(names.items()), {"item": pl.String, "name": pl.String}, orient="row")
    return (
        clicks.join(named, "item").group_by("student", "name").agg(week=pl.min("day").clip(0) // 7)
    )


def _marks(records: CourseRecords, students: pl.DataFrame) -> Numbers | None:
    best = (
        records.submissions.drop_nulls("score")
        .group_by("learner", "assessment")
        .agg(pl.max("score"))
        .join(records.assessments, "assessment")
    )
    if best.is_empty():
        return None
    weight = pl.col("weight").fill_null(0) if best["weight"].sum() > 0 else pl.lit(1)
    totals = best.group_by("learner").agg(mark=(pl.col("score") * weight).sum())
    marked = students.join(totals, "learner", "left", maintain_order="left")
    return marked["mark"].fill_null(0).to_numpy()
