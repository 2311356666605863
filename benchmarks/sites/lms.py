"""What a simulated Moodle holds: clicks in its log table, and the rest of a course as a bundle."""

from datetime import datetime, time, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import numpy as np
import polars as pl
import sqlalchemy as sql

from benchmarks.sites.shapes import Class
from courselight.demo.cohort import Cohort
from courselight.demo.simulation import known_at
from courselight.demo.subjects import SUBJECTS, Subject
from courselight.demo.syllabus import Syllabus
from courselight.store.frames import append_to

Tables = dict[str, pl.DataFrame]

_LOG = "logstore_standard_log"
_SCHEMA = f"""
    DROP TABLE IF EXISTS {_LOG};
    CREATE TABLE {_LOG} (
        id bigint, timecreated bigint, userid bigint, realuserid bigint, origin text,
        eventname text, contextinstanceid bigint, objectid bigint, courseid bigint,
        anonymous smallint
    );
    CREATE INDEX ON {_LOG} (timecreated);
    CREATE INDEX ON {_LOG} (courseid, anonymous, timecreated)
"""


def term(one: Class, today: datetime, until: datetime, *, past: bool = False) -> Tables:
    """The course's tables as they stand at `until`, with ids as Moodle's are."""
    day = today.astimezone(zone := ZoneInfo(one.zone)).date()
    monday = day - timedelta(day.weekday(), weeks=one.weeks_in + 52 * past)
    like = SUBJECTS[one.number % len(SUBJECTS)]
    subject = Subject(f"series-{one.number}", f"{like.title} {one.number + 1}", like.sections)
    syllabus = Syllabus(one.lms_id, subject, datetime.combine(monday, time(), zone), one.weeks)
    random = np.random.default_rng([*one.seed, past])
    tables = dict(known_at(until, syllabus, Cohort(syllabus, one.students, random)))
    tables["courses"] = tables["courses"].with_columns(timezone=pl.lit(one.zone))
    for name in ("enrolments", "events", "submissions"):
        tables[name] = tables[name].with_columns(pl.col("learner").str.strip_prefix("student-"))
    return tables | _with_variants(tables, one, random)


def _with_variants(tables: Tables, one: Class, random: np.random.Generator) -> Tables:
    """Several materials in the place of each, of which the first is opened most."""
    items, events = tables["items"], tables["events"]
    first = 10_000 * (one.number + 1) + one.variants * items["position"]
    variant = pl.Series(random.geometric(0.5, events.height) - 1) % one.variants
    clicked = events["item"].replace_strict(items["item"], first) + variant
    every = items.with_columns(position=pl.int_ranges(first, first + one.variants))
    return {
        "items": every.explode("position").with_columns(
            item=pl.col("position").cast(pl.String),
            title=pl.format("{} ({})", "title", pl.col("position") % one.variants + 1),
        ),
        "events": events.with_columns(item=clicked.cast(pl.String)),
    }


def write_bundle(folder: Path, tables: Tables) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, rows in tables.items():
        rows.write_parquet(folder / f"{name}.parquet")


def log_rows(one: Class, events: pl.DataFrame) -> pl.DataFrame:
    return events.select(
        id=pl.int_range(pl.len()) + 10_000_000 * (one.number + 1),
        timecreated=pl.col("time").dt.epoch("s"),
        userid=pl.col("learner").cast(pl.Int64),
        origin=pl.lit("web"),
        eventname=pl.format(r"\mod_{}\event\course_module_viewed", "kind"),
        contextinstanceid=pl.col("item").cast(pl.Int64),
        courseid=int(one.lms_id),
        anonymous=0,
    )


def fill_log_table(url: str, rows: pl.DataFrame) -> None:
    engine = sql.create_engine(url, poolclass=sql.NullPool)
    with engine.begin() as connection:
        connection.exec_driver_sql(_SCHEMA)
        append_to(connection, _LOG, rows.sort("timecreated"))
        connection.exec_driver_sql(f"ANALYZE {_LOG}")
