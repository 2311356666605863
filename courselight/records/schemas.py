"""Columns and types of every table of records. Ids are text and times are UTC."""

import polars as pl

TIME = pl.Datetime("us", "UTC")

COURSES = pl.Schema(
    {
        "course": pl.String(),
        "title": pl.String(),
        "series": pl.String(),  # shared by the runs of one course
        "start": TIME,
        "end": TIME,
        "timezone": pl.String(),  # an IANA name, never null
        "holidays": pl.List(pl.Date()),  # days without teaching, in the course's zone
    }
)

ENROLMENTS = pl.Schema(
    {
        "course": pl.String(),
        "learner": pl.String(),
        "enrolled_at": TIME,
        "left_at": TIME,
        "outcome": pl.String(),  # pass, fail or withdrawn, once the course is over
        "last_access_at": TIME,  # the latest visit that the roster knows of
        "attempt_ended_at": TIME,  # of an earlier run of the series that they did not pass
    }
)

ITEMS = pl.Schema(
    {
        "course": pl.String(),
        "item": pl.String(),
        "title": pl.String(),
        "kind": pl.String(),
        "section": pl.String(),
        "position": pl.Int32(),  # order within the course
        "url": pl.String(),
        "visible": pl.Boolean(),  # to students
    }
)

EVENTS = pl.Schema(
    {
        "course": pl.String(),
        "learner": pl.String(),
        "time": TIME,
        "item": pl.String(),  # null where the source gives counts only
        "kind": pl.String(),  # the LMS's own word; null or unknown is still activity
        "count": pl.Int32(),
    }
)

# Events summed by day in the course's zone. Analyses read this, never raw events.
ACTIVITY = pl.Schema(
    {
        "course": pl.String(),
        "learner": pl.String(),
        "day": pl.Date(),
        "item": pl.String(),
        "kind": pl.String(),
        "count": pl.Int32(),
    }
)

ASSESSMENTS = pl.Schema(
    {
        "course": pl.String(),
        "assessment": pl.String(),
        "title": pl.String(),
        "due_at": TIME,
        "weight": pl.Float64(),
        "kind": pl.String(),  # assignment, quiz or exam
    }
)

SUBMISSIONS = pl.Schema(
    {
        "course": pl.String(),
        "assessment": pl.String(),
        "learner": pl.String(),
        "submitted_at": TIME,
        "graded_at": TIME,
        "released_at": TIME,  # null while the student cannot see the mark
        "score": pl.Float64(),  # 0 to 100
    }
)


def conform(rows: pl.DataFrame, schema: pl.Schema) -> pl.DataFrame:
    """Exactly the schema's columns, in its order and types; absent ones become null."""
    absent = (pl.lit(None, kind).alias(name) for name, kind in schema.items() if name not in rows)
    return rows.with_columns(absent).select(schema.names()).cast(schema).head(rows.height)
