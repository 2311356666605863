"""Simulated finished courses, stored as a sync stores them."""

from dataclasses import replace

import numpy as np
import polars as pl
from sqlalchemy import select

from courselight.records.schemas import TIME
from courselight.services.sources import connect_source
from courselight.store.tables.courses import Membership, Person
from courselight.store.tables.history import AuditGroup
from tests.analytics.warnings.simulated import START, day, simulate
from tests.support.factories import make_course
from tests.support.jobs import queue_job, run_due_jobs

TODAY = day(400)


def finished_course(site, deployment, folder, *, seed, decided_by="marks", failing=0.2, **columns):
    """Eighty students, of whom the lowest in `decided_by` (marks or days) fail."""
    records = simulate(learners=80, seed=seed)
    if decided_by == "marks":
        luck = np.random.default_rng([seed, 1]).uniform(20, 95, 80)
        marks = pl.col("learner").replace_strict(records.enrolments["learner"], luck.round())
        records = replace(records, submissions=records.submissions.with_columns(score=marks))
        levels = pl.DataFrame({"learner": records.enrolments["learner"], "level": luck})
    else:
        levels = records.activity.group_by("learner").agg(level=pl.len())
    folder = folder / f"term-{seed}"
    folder.mkdir()
    records.courses.drop("holidays").write_parquet(folder / "courses.parquet")
    records.enrolments.select("course", "learner").write_parquet(folder / "enrolments.parquet")
    events = records.activity.with_columns(time=pl.col("day").cast(TIME))
    events.write_parquet(folder / "events.parquet")
    for name in ("assessments", "submissions"):
        getattr(records, name).write_parquet(folder / f"{name}.parquet")

    course = make_course(site, deployment, starts_at=START, ends_at=day(84), **columns)
    connect_source(site, course.id, "bundle", {"folder": folder, "course": "C"})
    run_due_jobs(site, only=["sync_course"])
    failed = set(levels.filter(pl.col("level") < pl.col("level").quantile(failing))["learner"])
    with site.database.write() as session:
        members = select(Membership, Person.lms_id).join(Person)
        for member, name in session.execute(members.where(Membership.course_id == course.id)):
            member.outcome = "fail" if name in failed else "pass"
            region = "<b>Isles</b>" if name < "s040" else "Moon" if name > "s076" else "North"
            key = {"course_id": course.id, "person_id": member.person_id}
            session.add(AuditGroup(**key, attribute="region", value=region))
    return course


def look_for_finished_courses(site):
    queue_job(site, "check_warning_models")
    return run_due_jobs(site)
