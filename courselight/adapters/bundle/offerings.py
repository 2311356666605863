"""What course recommendations read from a bundle."""

from pathlib import Path

import polars as pl

from courselight.adapters.bundle.tables import Bundle, has_table
from courselight.analytics.courses.habits import study_days
from courselight.records.rollup import daily_activity


def read_offerings(folder: Path) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The courses, and the enrolments with their days of study where the bundle has events."""
    bundle = Bundle(folder)
    courses, enrolments = bundle.table("courses"), bundle.table("enrolments")
    if has_table(folder, "events"):
        events = bundle.table("events")
        if now := enrolments["enrolled_at"].max():
            events = events.filter(pl.col("time") <= now)
        days = study_days(daily_activity(events, courses))
        enrolments = enrolments.join(days, ["course", "learner"], "left", maintain_order="left")
    return courses, enrolments
