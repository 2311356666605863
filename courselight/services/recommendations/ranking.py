"""Training on one deployment's enrolments, and storing each student's ranking."""

from dataclasses import asdict

import polars as pl
from sqlalchemy import case, delete, extract, func, select, update
from sqlalchemy.orm import Session

from courselight.analytics.courses.catalogue import RUNS, Catalogue
from courselight.analytics.courses.history import ENROLMENTS, History
from courselight.analytics.courses.report import Report
from courselight.analytics.courses.suggestions import for_newcomers, suggest
from courselight.analytics.courses.training import train
from courselight.i18n import _
from courselight.records.schemas import conform
from courselight.services.jobs.attempts import report_progress
from courselight.services.privacy.bars import Bars
from courselight.services.recommendations.listings import IS_THE_COURSE, on_offer
from courselight.services.site import Site
from courselight.store.frames import append, fetch
from courselight.store.tables.activity import ActivityDay
from courselight.store.tables.courses import Course, Membership, Person
from courselight.store.tables.privacy import IS_ANALYSED
from courselight.store.tables.recommendations import (
    CourseCatalogue,
    ListedEnrolment,
    Listing,
    Ranking,
)

_KEPT = 20  # for each student: enough to outlast a day of dismissing
_AT_ONCE = 5000
_PAIR = ["course", "learner"]


def rank_courses(site: Site, deployment_id: int) -> None:
    now = site.now()
    with site.database.read() as session:
        stored = session.get(CourseCatalogue, deployment_id)
        if stored is None:
            return
        runs = _runs(session, stored, site)
        enrolments = _enrolments(session, deployment_id)
    report = Report()
    if runs.height:
        catalogue = Catalogue(runs)
        recommender = train(
            catalogue,
            History.of(enrolments, catalogue, now),
            lambda share: report_progress(0.5 * share, _("Learning from the enrolments")),
        )
        report = recommender.report
        suggestions = suggest(
            recommender,
            _KEPT,
            lambda share: report_progress(0.5 + 0.45 * share, _("Ranking courses")),
        )
        series = dict(runs.select("course", "series").iter_rows())
        _store_standings(site, for_newcomers(recommender), series)
        rankings = _packed(suggestions, series)
        _store_rankings(site, rankings.with_columns(deployment_id=deployment_id, made_at=now))
    with site.database.write() as session:
        own = {"deployment_id": deployment_id}
        session.execute(delete(Ranking).filter_by(**own).where(Ranking.made_at < now))
        session.execute(
            update(CourseCatalogue).filter_by(**own).values(trained_at=now, report=asdict(report))
        )


def _runs(session: Session, catalogue: CourseCatalogue, site: Site) -> pl.DataFrame:
    special = {
        "course": Listing.id,
        "start": Listing.starts_at,
        "end": Listing.ends_at,
        "offered": on_offer(catalogue, site.now()),
    }
    columns = (special[name] if name in special else getattr(Listing, name) for name in RUNS)
    query = select(*columns).where(Listing.deployment_id == catalogue.deployment_id)
    return fetch(session, query.order_by(Listing.id), RUNS)


def _enrolments(session: Session, deployment_id: int) -> pl.DataFrame:
    """The listed ones, corrected by what Courselight knows of its own courses' members."""
    listed = (
        select(ListedEnrolment.listing_id)
        .add_columns(*(getattr(ListedEnrolment, name) for name in ENROLMENTS.names()[1:]))
        .add_columns(ListedEnrolment.position)
        .join(Listing)
        .where(Listing.deployment_id == deployment_id)
    )
    rows = fetch(session, listed, pl.Schema({**ENROLMENTS, "position": pl.Int64()}))
    members = _members(session, deployment_id)
    rows = pl.concat(
        [
            rows.sort("position", "enrolled_at", *_PAIR).drop("position"),
            conform(members.join(rows, _PAIR, "anti").sort("enrolled_at", *_PAIR), ENROLMENTS),
        ]
    )
    rows = rows.update(members.select(*_PAIR, "active_days", "weekend_days"), _PAIR)
    return rows.join(members.filter(~pl.col("student")), _PAIR, "anti", maintain_order="left")


def _members(session: Session, deployment_id: int) -> pl.DataFrame:
    own_days = (ActivityDay.course_id == Course.id, ActivityDay.person_id == Person.id)
    on_weekend = case((extract("dow", ActivityDay.day).in_((0, 6)), 1), else_=0)
    query = (
        select(
            Listing.id,
            Person.lms_id,
            func.coalesce(Membership.enrolled_at, Course.starts_at),
            select(func.nullif(func.count(), 0)).where(*own_days).scalar_subquery(),
            select(func.sum(on_weekend)).where(*own_days).scalar_subquery(),
            IS_ANALYSED,
        )
        .select_from(Course)
        .join(Listing, IS_THE_COURSE)
        .join(Membership, Membership.course_id == Course.id)
        .join(Person, Person.id == Membership.person_id)
        .where(Course.deployment_id == deployment_id)
    )
    schema = pl.Schema({**ENROLMENTS, "student": pl.Boolean()})
    return fetch(session, query, schema).sort("student").unique(_PAIR, keep="first")


def _packed(suggestions: pl.DataFrame, series: dict[str, str]) -> pl.DataFrame:
    def named(run: str) -> pl.Expr:
        return pl.col(run).replace_strict(series, default=None, return_dtype=pl.String)

    lists = (
        suggestions.select("learner", "reason", series=named("course"), source=named("source"))
        .group_by("learner", maintain_order=True)
        .all()
    )
    return lists.select("learner", packed=pl.struct(pl.exclude("learner")).struct.json_encode())


def _store_standings(site: Site, standings: pl.DataFrame, series: dict[str, str]) -> None:
    rows = [
        {
            "id": int(run),
            "standing": standing,
            "reason": reason,
            "related": [[series[other], why] for other, why in related],
        }
        for run, standing, reason, related in standings.iter_rows()
    ]
    with site.database.write() as session:
        session.execute(update(Listing), rows)


def _store_rankings(site: Site, rankings: pl.DataFrame) -> None:
    """A student always has a whole ranking, the old one or the new."""
    for some in rankings.iter_slices(_AT_ONCE):
        deployment_id = some["deployment_id"][0]
        theirs = delete(Ranking).filter_by(deployment_id=deployment_id)
        with site.database.write() as session:
            # Training takes long enough for someone to opt out or be erased meanwhile.
            out = Bars(site, session, deployment_id).learners_kept_from_analysis(some["learner"])
            session.execute(theirs.where(Ranking.learner.in_(some["learner"].to_list())))
            append(session, Ranking, some.filter(~pl.col("learner").is_in(out)))
