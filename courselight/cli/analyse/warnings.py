"""`courselight analyse warnings`."""

import json
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import TextIO

import polars as pl

from courselight.adapters.bundle.tables import read_records
from courselight.analytics.warnings.assess import assess
from courselight.analytics.warnings.attempts import with_earlier_attempts
from courselight.analytics.warnings.examples import finished_courses
from courselight.analytics.warnings.model import WarningModel, load_base_model
from courselight.analytics.warnings.reasons import describe
from courselight.analytics.warnings.site_history import learn_from, recent_enough, replay
from courselight.analytics.warnings.snapshot import course_periods
from courselight.cli.analyse import output
from courselight.errors import InputError
from courselight.records.course_records import CourseRecords
from courselight.settings import load_settings


def run(bundle: Path, day: int, history: Path | None, dnna: TextIO | None, out: Path) -> None:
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
    if history and courses.height:
        output.report(f"Reading {history}")
        past = read_records(history)
        model, records = _adapted(model, past, history), with_earlier_attempts(records, past)

    output.report(f"Assessing day {day} with the model {model.name}")
    as_of = dict(courses.select("course", pl.col("start") + timedelta(days=day)).iter_rows())
    risks = assess(records, as_of, model)
    in_words = [" | ".join(map(describe, json.loads(reasons))) for reasons in risks["reasons"]]
    reasons = pl.Series(in_words, dtype=pl.String)
    output.write_csv(risks.select("course", "learner", "risk", reasons=reasons), out)
    if dnna:
        from courselight.analytics.warnings.dnna.report import interpret  # loads torch

        json.dump(interpret(records, as_of, model.dnna.loaded()), dnna)


def _adapted(base: WarningModel, past: CourseRecords, folder: Path) -> WarningModel:
    sizes = past.enrolments.drop_nulls("outcome").group_by("course").len()
    finished = finished_courses(past).join(sizes, on="course").sort("end", "course")
    if finished.is_empty():
        raise InputError(f"{folder}: no course has an outcome in the enrolments table.")
    recent = finished[recent_enough(finished["len"].to_list())].drop("len")
    output.report(f"Replaying finished courses: {recent.height:,}")
    replayed = with_earlier_attempts(replace(past, courses=recent), past)
    candidate = learn_from(base, replay(replayed, base), seen=base.trained_on)
    if candidate is None:
        output.report("The history has too few outcomes to learn from")
        return base
    card = candidate.scorecard
    if card.model.auc and card.rule and card.rule.auc:
        seen = " (too kind: the base model has seen them)" if card.seen_by_base else ""
        output.report(
            f"AUC within the history's courses: {card.model.auc:.3f}{seen}, "
            f"and {card.rule.auc:.3f} for counting active days"
        )
    if card.rule_wins:
        output.report("Counting active days did better than the model, and is used instead")
    elif candidate.corrections:
        output.report(f"Adapted to the history: {', '.join(candidate.corrections)}")
    else:
        output.report("The history did not improve on the base model, which is used as it is")
    return candidate.model
