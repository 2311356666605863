"""Filling a site as it stood a day ago, and keeping the next day for its LMS to bring."""

from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

import click
import numpy as np
import polars as pl
from sqlalchemy import delete, insert, literal, select, update

from benchmarks.sites import lms
from benchmarks.sites.practising import add_bank, add_practice, add_quizzes
from benchmarks.sites.shapes import Class, Shape, classes_of
from courselight.adapters.interface import Page
from courselight.analytics.styles.vocabulary import DIMENSIONS
from courselight.demo.enrolling import simulate_enrolments
from courselight.records.periods import Period
from courselight.records.streams import Stream
from courselight.roles import Role
from courselight.services.history.bundle_import import import_bundle
from courselight.services.practice.settings import (
    PracticeSettings,
    add_exam_date,
    save_practice_settings,
)
from courselight.services.recommendations.bundle_reading import store_offerings
from courselight.services.site import Site
from courselight.services.sources import connect_source, ensure_source
from courselight.services.sync.pages import receive
from courselight.services.warnings.actions import add_note, record_contact
from courselight.services.warnings.week import weekly_list
from courselight.store.frames import append
from courselight.store.tables.courses import Course, Membership, Person
from courselight.store.tables.jobs import Job
from courselight.store.tables.platforms import Deployment
from courselight.store.tables.styles import Origin, StyleScore
from courselight.store.tables.warnings import Prediction
from courselight.tasks.registry import JOB_KINDS, load_handlers
from tests.support.factories import enrol, make_course, make_deployment, viewer_of
from tests.support.jobs import queue_job, run_due_jobs

DAY = timedelta(days=1)
_STAFF = (Role.ASSISTANT, Role.DESIGNER, Role.OBSERVER)
_CATEGORIES = 12


def fill_site(site: Site, shape: Shape, folder: Path, today: datetime) -> None:
    site = replace(site, now=lambda: today - DAY)
    deployment, classes = make_deployment(site, product="moodle"), classes_of(shape)
    load_handlers()
    with click.progressbar(classes, label="Courses") as each:
        for one in each:
            _add_course(site, deployment, one, folder, today)
    with site.database.write() as session:
        session.execute(update(Person).values(subject=Person.lms_id))
    for one in (one for one in classes if one.has_past_run):
        past = folder / "past" / one.lms_id
        lms.write_bundle(past, lms.term(one, today, today, past=True))
        import_bundle(site, deployment.platform_id, past, lambda share, text: None)
    _add_catalogue(site, deployment, shape, classes)
    _analyse(site)


def _add_course(
    site: Site, deployment: Deployment, one: Class, folder: Path, today: datetime
) -> None:
    random, now = np.random.default_rng(one.seed), site.now()
    tables, later = lms.term(one, today, now), lms.term(one, today, today)
    del tables["events"]
    events = later.pop("events")
    log = lms.log_rows(one, events)
    lms.write_bundle(bundle := folder / "bundles" / one.lms_id, tables)
    lms.write_bundle(folder / "next-day" / one.lms_id, later)
    lms.write_bundle(folder / "log", {one.lms_id: log})
    events = events.with_columns(id=log["id"].cast(pl.String)).filter(pl.col("time") <= now)

    about = tables["courses"].row(0, named=True)
    course = make_course(
        site,
        deployment,
        context_id=one.lms_id,
        lms_id=one.lms_id,
        starts_at=about["start"],
        ends_at=about["end"],
        launched_at=now,
        simulated=True,
        **{name: about[name] for name in ("title", "series", "timezone")},
    )
    teacher = viewer_of(site, enrol(site, course, Role.INSTRUCTOR, lms_id=f"staff-{one.lms_id}"))
    for role in _STAFF if one.number == 0 else ():
        enrol(site, course, role, lms_id=role.value)
    connect_source(site, course.id, "bundle", {"folder": bundle, "course": one.lms_id})
    run_due_jobs(site, only=["sync_course"])
    _add_clicks(site, course, events.drop("course"))
    run_due_jobs(site, only=["analyse_course"])
    _add_earlier_warnings(site, course, one.weeks_in)
    for student in weekly_list(site, teacher).shortlist.listed[::2] if one.number == 0 else ():
        record_contact(site, teacher, student.person_id, 0)
        add_note(site, teacher, student.person_id, 1, "Spoke after the lecture.")

    visits = _visits(site, course, events, random)
    _add_style_scores(site, course, visits, 0.3 * (one.number % 5 == 0), random)
    if one.questions:
        settings = PracticeSettings(show_class_figures=True, competition=True)
        save_practice_settings(site, teacher, settings)
        bank = add_bank(site, course, one.questions, random)
        add_exam_date(site, teacher, "Final", course.ends_at.date())
        add_practice(site, course, bank, visits, random)
        add_quizzes(site, course, bank, visits, random)


def _add_clicks(site: Site, course: Course, events: pl.DataFrame) -> None:
    """As the log table's adapter would have left them, without the way through that table."""
    with site.database.write() as session:
        source = ensure_source(session, course.id, "moodle_sql")
    known = Period(course.starts_at - timedelta(weeks=4), site.now())
    first, last = int(known.start.timestamp()), int(known.end.timestamp())
    cursor = {"time": last - 3600, "id": 0, "unbroken_from": first}
    receive(site, source, Stream.EVENTS, [Page(events, cursor, covers=known)], analyse=False)


def _add_earlier_warnings(site: Site, course: Course, weeks: int) -> None:
    """Copies of this week's: only their number matters here."""
    with site.database.write() as session:
        latest = session.scalars(select(Prediction).filter_by(course_id=course.id).limit(1)).one()
        for back in (timedelta(weeks=week) for week in range(1, weeks)):
            moved = {"week": latest.week - back, "as_of": latest.as_of - back}
            table = Prediction.__table__
            columns = [literal(moved[c.name], c.type) if c.name in moved else c for c in table.c]
            copies = select(*columns).where(table.c.course_id == course.id)
            copies = copies.where(table.c.week == latest.week)
            session.execute(insert(table).from_select(table.c.keys(), copies))


def _visits(site: Site, course: Course, events: pl.DataFrame, random) -> pl.DataFrame:
    """Each student's first click of each day, with a skill that follows them."""
    students = select(Person.lms_id, Person.id).join(Membership).filter_by(course_id=course.id)
    with site.database.read() as session:
        people = pl.DataFrame(
            list(map(tuple, session.execute(students.order_by(Person.id)))),
            ["learner", "person_id"],
            orient="row",
        )
    return (
        events.filter(pl.col("time") < site.now() - timedelta(hours=1))
        .group_by("learner", day=pl.col("time").dt.date())
        .agg(pl.min("time"))
        .join(people.with_columns(skill=random.normal(0.3, 0.8, people.height)), "learner")
        .select("person_id", "time", "skill")
        .sort("time", "person_id")
    )


def _add_style_scores(site: Site, course: Course, visits: pl.DataFrame, share, random) -> None:
    """The first scale follows how often they come, so that a classifier has work to do."""
    people = visits.group_by("person_id", maintain_order=True).len()
    scales = people.filter(random.random(people.height) < share).join(
        pl.DataFrame({"dimension": list(DIMENSIONS)}), how="cross"
    )
    follows = (pl.col("dimension") == next(iter(DIMENSIONS))) * (pl.col("len") / pl.mean("len") - 1)
    leaning = 5 * follows + pl.Series(random.normal(0, 2.5, scales.height))
    rows = scales.select(
        "person_id",
        "dimension",
        course_id=course.id,
        origin=pl.lit(Origin.INDEX.value),
        score=2 * leaning.floor().clip(-6, 5) + 1,
        given_at=site.now(),
    )
    with site.database.write() as session:
        append(session, StyleScore, rows)


def _add_catalogue(site: Site, deployment: Deployment, shape: Shape, classes: list[Class]) -> None:
    """The site's own courses are its first listings. As many again have studied before."""
    runs = pl.DataFrame({"number": range(shape.listings)}).select(
        course=(pl.col("number") + 2).cast(pl.String),
        series=pl.format("series-{}", "number"),
        title=pl.format("Course {}", "number"),
        category=pl.format("Field {}", pl.col("number") * _CATEGORIES // shape.listings),
        start=site.now() + timedelta(weeks=3),
        end=site.now() + timedelta(weeks=17),
        visible=True,
        open=True,
    )
    earlier = simulate_enrolments(
        runs["course"], _CATEGORIES, 2 * shape.students, site.now(), shape.seed
    ).with_columns(pl.col("learner").str.strip_prefix("simulated-"))
    current = (
        pl.DataFrame({"learner": one.students}).select(
            course=pl.lit(one.lms_id),
            learner=pl.col("learner").add(1).cast(pl.String),
            enrolled_at=site.now() - timedelta(weeks=one.weeks_in + 1),
        )
        for one in classes
    )
    enrolments = pl.concat([earlier, *current]).unique(["course", "learner"], maintain_order=True)
    store_offerings(site, deployment.id, runs, enrolments, simulated=True)


def _analyse(site: Site) -> None:
    """Whatever the scheduler would have run by now."""
    periodic = [name for name, kind in JOB_KINDS.items() if kind.every]
    while True:
        update_statistics(site)
        for kind in set(periodic) - {"refresh_recommendations"}:
            queue_job(site, kind)
        ran = [kind for kind in run_due_jobs(site) if kind not in periodic]
        click.echo(f"{len(ran)} jobs: {', '.join(sorted(set(ran)))}")
        if not {"map_course", "analyse_styles", "report_knowledge", "index_questions"} & set(ran):
            break
    with site.database.write() as session:
        session.execute(delete(Job).where(Job.kind.in_(periodic)))
    update_statistics(site)


def update_statistics(site: Site) -> None:
    """As autovacuum would have done during the term."""
    if not site.database.is_sqlite:
        with site.database.engine.connect() as connection:
            unbound = connection.execution_options(isolation_level="AUTOCOMMIT")
            unbound.exec_driver_sql("VACUUM ANALYZE")
