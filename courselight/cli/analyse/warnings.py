"""`courselight analyse warnings`."""

import json
from datetime import timedelta
from pathlib import Path

import click
import polars as pl

from courselight.adapters.bundle.tables import read_records
from courselight.analytics.warnings.adaptation import adapt
from courselight.analytics.warnings.assess import assess
from courselight.analytics.warnings.examples import examples_at_stages, finished_courses
from courselight.analytics.warnings.model import WarningModel, load_base_model
from courselight.analytics.warnings.reasons import describe
from courselight.analytics.warnings.snapshot import course_periods
from courselight.cli.analyse import output
from courselight.errors import InputError
from courselight.settings import load_settings


@click.command("warnings")
@click.argument("bundle", type=output.BUNDLE)
@click.option(
    "--day", required=True, type=click.IntRange(0, 3650), help="Days since each course's start."
)
@click.option("--history", type=output.BUNDLE, help="A bundle of finished courses to adapt to.")
@output.out
def command(bundle: Path, day: int, history: Path | None, out: Path) -> None:
    """Write each learner's risk of failing or withdrawing, and the reasons for it.

    Covers everyone enrolled DAY days into each course of BUNDLE, from what was known by then.
    COURSELIGHT_BASE_MODEL names a folder whose model replaces the shipped one.
    """
    model = load_base_model(load_settings().base_model)
    output.report(f"Reading {bundle}")
    records = read_records(bundle)
    courses = course_periods(records).join(records.enrolments, on="course", how="semi")
    if undated := courses.filter(pl.col("start").is_null())["course"].sort().to_list():
        raise InputError(
            f'{bundle}: the course "{undated[0]}" has no start in the courses table, and no '
            "activity to tell it from."
        )
    if guessed := records.courses.join(courses, on="course", how="semi")["start"].null_count():
        output.report(f"Courses without a start, counted from their first activity: {guessed:,}")
    elapsed = timedelta(days=day)
    if history and courses.height:
        stages = (elapsed / (pl.col("end") - pl.col("start"))).clip(0, 0.9).round(2)
        model = _adapted(model, history, courses.select(stages).to_series())

    output.report(f"Assessing day {day} with the model {model.name}")
    as_of = dict(courses.select("course", pl.col("start") + elapsed).iter_rows())
    risks = assess(records, as_of, model)
    in_words = [" | ".join(map(describe, json.loads(reasons))) for reasons in risks["reasons"]]
    reasons = pl.Series(in_words, dtype=pl.String)
    output.write_csv(risks.select("course", "learner", "risk", reasons=reasons), out)


def _adapted(base: WarningModel, history: Path, stages: pl.Series) -> WarningModel:
    output.report(f"Reading {history}")
    records = read_records(history)
    finished = finished_courses(records).height
    if not finished:
        raise InputError(f"{history}: no course has an outcome in the enrolments table.")
    output.report(f"Replaying finished courses: {finished:,}")
    spread = {stages.sort()[place] for place in (0, len(stages) // 2, -1)}
    adaptation = adapt(base, examples_at_stages(records, sorted(spread)))
    if adaptation.corrections:
        output.report(
            f"Adapted to the history ({', '.join(adaptation.corrections)}): held-out log loss "
            f"{adaptation.loss:.3f}, from {adaptation.base_loss:.3f}"
        )
    else:
        output.report("The history did not improve on the base model, which is used as it is")
    return adaptation.model
