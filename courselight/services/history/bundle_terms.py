"""The finished courses of a bundle, read and checked in full before any is stored."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import polars as pl

from courselight.adapters.bundle.tables import Bundle
from courselight.errors import InputError
from courselight.i18n import N_, _
from courselight.text import UNWANTED

_NO_OUTCOMES = N_("nobody has the outcome pass or fail")
_NO_DATES = N_("no dates")
_NOT_OVER = N_("not over yet")


@dataclass(frozen=True)
class BundleCourse:
    id: str
    title: str
    series: str | None
    start: datetime
    end: datetime
    timezone: str
    tables: dict[str, pl.DataFrame]  # those in which it has rows, without the column `course`


def finished_courses(folder: Path, now: datetime) -> tuple[list[BundleCourse], dict[str, int]]:
    """With a count of the other courses, by the reason to leave them out."""
    bundle = Bundle(folder)
    listed = bundle.table("courses").with_columns(pl.col("series").str.replace_all(UNWANTED, ""))
    tables = {
        "enrolments": bundle.table("enrolments").drop("name"),  # history needs nobody's name
        **{name: bundle.table(name, required=False) for name in ("items", "assessments")},
        **{name: bundle.of_students(name) for name in ("submissions", "events")},
        "groups": bundle.of_students("groups"),
    }
    if any("\0" in id for id in (*listed["course"], *tables["enrolments"]["learner"].unique())):
        raise InputError(_("%s has an id with a NUL character in it.") % folder)
    del bundle
    parts = {
        name: tables.pop(name).partition_by("course", as_dict=True, include_key=False)
        for name in list(tables)
    }
    courses, skipped = [], Counter[str]()
    for row in listed.iter_rows(named=True):
        own = {name: part[key] for name, part in parts.items() if (key := (row["course"],)) in part}
        start, end = _dates(row, own)
        if "enrolments" not in own or not {"pass", "fail"} & set(own["enrolments"]["outcome"]):
            skipped[_NO_OUTCOMES] += 1
        elif start is None or end is None or end <= start:
            skipped[_NO_DATES] += 1
        elif end > now:
            skipped[_NOT_OVER] += 1
        else:
            title = row["title"] or row["course"]
            courses.append(
                BundleCourse(row["course"], title, row["series"], start, end, row["timezone"], own)
            )
    if not courses:
        reasons = "; ".join(f"{_(reason)}: {count}" for reason, count in skipped.items())
        cause = _("%(bundle)s has no finished course. Courses left out: %(reasons)s.")
        raise InputError(cause % {"bundle": folder, "reasons": reasons or 0})
    return courses, dict(skipped)


def _dates(row: dict[str, Any], tables: dict[str, pl.DataFrame]) -> tuple[datetime | None, ...]:
    """Those that the bundle states, or else the first and last thing that a student did."""
    moments = [
        moment
        for name, column in (("events", "time"), ("submissions", "submitted_at"))
        if name in tables
        for moment in tables[name].select(a=pl.min(column), z=pl.max(column)).row(0)
    ]
    start, end = row["start"] or min(moments, default=None), row["end"]
    if end is None and start and row["length_days"]:
        end = start + timedelta(days=row["length_days"])
    return start, end or max(moments, default=None)
