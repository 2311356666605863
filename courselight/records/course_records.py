"""What is known about some courses, in the form that analyses read."""

from dataclasses import dataclass, field

import polars as pl

from courselight.records import schemas


@dataclass(frozen=True)
class CourseRecords:
    """One table of each kind, for any number of courses. Enrolments hold real students only.

    A course without any row in `activity` has no source of clicks: that is unknown activity,
    not none. The same goes for `assessments` and `submissions`.
    """

    courses: pl.DataFrame
    enrolments: pl.DataFrame
    activity: pl.DataFrame = field(default_factory=schemas.ACTIVITY.to_frame)
    items: pl.DataFrame = field(default_factory=schemas.ITEMS.to_frame)
    assessments: pl.DataFrame = field(default_factory=schemas.ASSESSMENTS.to_frame)
    submissions: pl.DataFrame = field(default_factory=schemas.SUBMISSIONS.to_frame)
