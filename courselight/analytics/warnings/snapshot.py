"""Courses as they stood at one moment. This is the only place where the future is cut off."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import polars as pl

from courselight.records.course_records import CourseRecords
from courselight.records.schemas import TIME

USUAL_LENGTH = timedelta(weeks=20)  # of a course that states no end
USUAL_MARKING = timedelta(days=14)  # for a mark that carries no date
# When a class of this size is all but silent for a day, it had a day off or the source has a gap.
TELLING_CLASS_SIZE = 10
_QUIET = 0.2  # of the number who come on an ordinary day
_LONGEST_MEMORY_DAYS = 730


@dataclass(frozen=True)
class Snapshot:
    """Tables keyed by `row`, a learner's place in `learners`, and `cohort`, a course's number.

    Time runs backwards from the last day counted, whose age is 0. `calendar_age` counts every
    day; `age` counts teaching days, so that a holiday takes no time.
    """

    # row, cohort, course, learner, series, class_size, now, enrolled_at, progress, elapsed,
    # joined_late, partly_watched, repeating, the days since starting (calendar_exposure, and in
    # teaching days exposure) and since the roster's last visit (calendar_absence and absence)
    learners: pl.DataFrame
    activity: pl.DataFrame  # row, cohort, age, calendar_age, item, kind, count
    assessments: pl.DataFrame  # cohort, assessment, due_at, weight, kind
    submissions: pl.DataFrame  # row, cohort, assessment, submitted_at, score, released


def take_snapshot(
    records: CourseRecords,
    as_of: Mapping[str, datetime],
    *,
    live: bool = False,
    clicks_from: Mapping[str, datetime] | None = None,
) -> Snapshot:
    """What was known of each course in `as_of` at its time, for the learners then enrolled.

    Activity is summed by day, so the day in progress could hide later events and is left out,
    unless `live` says that the records hold nothing later. The roster's last visit counts only
    then too: looking back, it would tell who never came again. Where a course's clicks are known
    only from a time in `clicks_from`, its learners' activity is measured as if they came then.
    """
    clocks = _clocks(records, as_of, clicks_from or {}, live=live)
    learners = _enrolled(records.enrolments, clocks, live=live)
    activity = (
        records.activity.lazy()
        .join(clocks.lazy().select("course", "cohort", "last_day", "watched_day"), on="course")
        .filter((pl.col("day") >= pl.col("watched_day")).fill_null(True))
        .with_columns(calendar_age=_days_since("day"))
        .filter(pl.col("calendar_age").is_between(0, _LONGEST_MEMORY_DAYS), pl.col("count") > 0)
        .join(learners.lazy().select("cohort", "learner", "row"), on=["cohort", "learner"])
        .select(
            "row", "cohort", "calendar_age", pl.col("item", "kind").cast(pl.Categorical), "count"
        )
        .collect()
    )
    calendar = _calendar(clocks, learners, activity)
    return Snapshot(
        learners=_with_exposure(learners, activity, calendar),
        activity=activity.join(calendar, on=["cohort", "calendar_age"]),
        assessments=records.assessments.join(clocks, on="course").select(
            "cohort", "assessment", "due_at", "weight", "kind"
        ),
        submissions=_handed_in(records.submissions, learners, live=live),
    )


def course_periods(records: CourseRecords) -> pl.DataFrame:
    """`records.courses`, where one that states no start begins with its first sign of life."""
    courses = records.courses
    if courses["start"].has_nulls():
        signs = pl.concat(
            [
                records.activity.select("course", first=pl.col("day").cast(TIME)),
                records.submissions.select("course", first="submitted_at"),
            ]
        )
        courses = courses.join(signs.group_by("course").min(), on="course", how="left")
        courses = courses.with_columns(pl.col("start").fill_null(pl.col("first"))).drop("first")
    stated_end = pl.when(pl.col("end") > pl.col("start")).then("end")
    return courses.with_columns(end=stated_end.otherwise(pl.col("start") + USUAL_LENGTH))


def _clocks(
    records: CourseRecords,
    as_of: Mapping[str, datetime],
    clicks_from: Mapping[str, datetime],
    *,
    live: bool,
) -> pl.DataFrame:
    times = _by_course("now", as_of).join(_by_course("clicks_from", clicks_from), "course", "left")
    watched_late = pl.col("clicks_from") > pl.col("start") + timedelta(days=1)
    courses = course_periods(records).join(times, on="course").sort("course")
    zones = courses["timezone"].unique().to_list()
    began = pl.min_horizontal("start", "now")
    return courses.with_row_index("cohort").with_columns(
        first_day=_local_day(began, zones),
        watched_day=pl.when(watched_late).then(_local_day(pl.col("clicks_from"), zones)),
        last_day=_local_day(pl.col("now"), zones) - timedelta(days=0 if live else 1),
        progress=((pl.col("now") - began) / (pl.col("end") - pl.col("start")))
        .fill_null(0)
        .clip(0, 1),
    )


def _by_course(name: str, times: Mapping[str, datetime]) -> pl.DataFrame:
    return pl.DataFrame(
        {"course": list(times), name: [time.astimezone(UTC) for time in times.values()]},
        schema={"course": pl.String, name: TIME},
    )


def _enrolled(enrolments: pl.DataFrame, clocks: pl.DataFrame, *, live: bool) -> pl.DataFrame:
    zones = clocks["timezone"].unique().to_list()
    return (
        enrolments.join(clocks.drop("holidays"), on="course")
        .filter(
            (pl.col("enrolled_at") < pl.col("now")).fill_null(True),
            (pl.col("left_at") > pl.col("now")).fill_null(True),
        )
        .with_columns(
            enrolled_day=_local_day(pl.col("enrolled_at"), zones),
            visit_day=pl.when(live).then(_local_day(pl.col("last_access_at"), zones)),
        )
        .sort("cohort", "learner", "enrolled_at")
        .unique(["cohort", "learner"], keep="first", maintain_order=True)
        .with_row_index("row")
        .select(
            *("row", "cohort", "course", "learner", "series", "now", "enrolled_at", "progress"),
            class_size=pl.len().over("cohort"),
            elapsed=(_days_since("first_day") + 1).clip(0, _LONGEST_MEMORY_DAYS),
            days_enrolled=pl.min_horizontal(map(_days_since, ["enrolled_day", "watched_day"])) + 1,
            partly_watched=pl.col("watched_day").is_not_null(),
            calendar_absence=_days_since("visit_day").clip(0, _LONGEST_MEMORY_DAYS),
            repeating=(pl.col("attempt_ended_at") < pl.col("now")).fill_null(False),
        )
    )


def _calendar(clocks: pl.DataFrame, learners: pl.DataFrame, activity: pl.DataFrame) -> pl.DataFrame:
    """Each day's `age`: how many teaching days came after it."""
    key = ["cohort", "calendar_age"]
    holidays = (
        clocks.select("cohort", "last_day", "holidays")
        .explode("holidays")
        .select("cohort", calendar_age=_days_since("holidays"), holiday=True)
        .unique()
    )
    in_term = pl.col("calendar_age") < pl.col("elapsed")
    visitors = pl.col("visitors")
    ordinary = visitors.filter(in_term).median().over("cohort").fill_null(0)
    busy = (
        activity.group_by(key)
        .agg(visitors=pl.col("row").n_unique())
        .join(learners.select("cohort", "elapsed").unique(), on="cohort")
        .filter(visitors >= _QUIET * ordinary)
        .select(*key, busy=True)
    )
    telling = (pl.col("class_size") >= TELLING_CLASS_SIZE) & pl.col("busy").any().over("cohort")
    teaching = pl.col("holiday").is_null() & (pl.col("busy").is_not_null() | ~telling)
    ages = pl.select(calendar_age=pl.int_range(_LONGEST_MEMORY_DAYS + 1, dtype=pl.Int32))
    return (
        learners.select("cohort", "class_size")
        .unique()
        .join(ages, how="cross")
        .join(holidays, on=key, how="left")
        .join(busy, on=key, how="left")
        .with_columns(teaching=teaching.cast(pl.Int32))
        .sort(key)
        .select(*key, age=pl.col("teaching").cum_sum().over("cohort") - pl.col("teaching"))
    )


def _with_exposure(
    learners: pl.DataFrame, activity: pl.DataFrame, calendar: pl.DataFrame
) -> pl.DataFrame:
    # Rosters that were imported late date an enrolment after the learner's first click.
    first_seen = activity.group_by("row").agg(days_seen=pl.col("calendar_age").max() + 1)
    present = pl.max_horizontal(pl.col("days_enrolled").fill_null(pl.col("elapsed")), "days_seen")
    return (
        learners.join(first_seen, on="row", how="left")
        .with_columns(calendar_exposure=pl.min_horizontal(present, "elapsed").clip(0))
        .with_columns(joined_late=pl.col("calendar_exposure") < pl.col("elapsed"))
        .join(
            calendar.select("cohort", calendar_exposure="calendar_age", exposure="age"),
            on=["cohort", "calendar_exposure"],
        )
        .join(
            calendar.select("cohort", calendar_absence="calendar_age", absence="age"),
            on=["cohort", "calendar_absence"],
            how="left",
        )
        .drop("days_enrolled", "days_seen")
        .sort("row")
    )


def _handed_in(submissions: pl.DataFrame, learners: pl.DataFrame, *, live: bool) -> pl.DataFrame:
    undated = pl.col("submitted_at") + (timedelta(0) if live else USUAL_MARKING)
    marked = pl.coalesce("graded_at", "released_at", undated) < pl.col("now")
    return (
        submissions.join(
            learners.select("course", "learner", "row", "cohort", "now"), on=["course", "learner"]
        )
        .filter(pl.col("submitted_at") < pl.col("now"))
        .with_columns(score=pl.when(marked).then("score"))
        .group_by("row", "cohort", "assessment")
        .agg(
            pl.col("submitted_at").min(),
            pl.col("score").max(),
            released=(
                pl.col("score").is_null() | (pl.col("released_at") < pl.col("now")).fill_null(False)
            ).all(),
        )
    )


def _days_since(day: str) -> pl.Expr:
    return pl.col("last_day").cast(pl.Int32) - pl.col(day).cast(pl.Int32)


def _local_day(time: pl.Expr, zones: list[str]) -> pl.Expr:
    return pl.coalesce(
        pl.when(pl.col("timezone") == zone).then(time.dt.convert_time_zone(zone).dt.date())
        for zone in zones or ["UTC"]
    )
