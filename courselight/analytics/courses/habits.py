"""How much and when a learner studied in a course."""

import polars as pl


def study_days(activity: pl.DataFrame) -> pl.DataFrame:
    """From rows with a course, a learner and a day."""
    days = pl.col("day").unique()
    return activity.group_by("course", "learner").agg(
        active_days=days.len(), weekend_days=(days.dt.weekday() > 5).sum()
    )
