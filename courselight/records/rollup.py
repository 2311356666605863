"""Events summed by day."""

import polars as pl

from courselight.records import schemas


def daily_activity(events: pl.DataFrame, courses: pl.DataFrame) -> pl.DataFrame:
    """Sum `events` by learner, item, kind and day, cutting days in each course's own zone."""
    by_zone = [
        events.lazy()
        .filter(pl.col("course").is_in(zoned["course"].implode()))
        .with_columns(day=pl.col("time").dt.convert_time_zone(zone).dt.date())
        .group_by("course", "learner", "day", "item", "kind")
        .agg(pl.col("count").sum())
        .cast(schemas.ACTIVITY)
        for (zone,), zoned in courses.group_by("timezone")
    ]
    return pl.concat([schemas.ACTIVITY.to_frame(eager=False), *by_zone]).collect()
