"""How the warning model carries to poorer sources, shorter courses and subjects it never met.

python -m benchmarks.warning_transfer ../shared/data/oulad base-2013
"""

from dataclasses import replace
from pathlib import Path

import click
import numpy as np
import polars as pl

from benchmarks.warning_terms import DAYS, FOLDER, base_and_past, on_days, only
from courselight.adapters.bundle.tables import read_records
from courselight.analytics.warnings.features import ACTIVE_DAYS, Source
from courselight.analytics.warnings.logistic import Floats
from courselight.analytics.warnings.model import WarningModel
from courselight.analytics.warnings.scorecard import auc_within
from courselight.analytics.warnings.training import (
    squeezed,
    training_examples,
    with_poorer_sources,
    without_sources,
)

COUNTS_ALONE: tuple[Source, ...] = ("items", "kinds", "work", "marks")
LACKING: dict[str, tuple[Source, ...]] = {
    "Every source": (),
    "Clicks, without work or marks": ("work", "marks"),
    "Click counts alone": COUNTS_ALONE,
    "Work, marks and last access": ("clicks", "items", "kinds"),
    "Work and marks alone": ("visits", "clicks", "items", "kinds"),
}


def aucs(examples: pl.DataFrame, risks: Floats) -> Floats:
    """For each day, the mean of the courses' AUCs."""
    rows = examples.select("stage", "course", "failed", risk=pl.Series(risks))
    return np.array(
        [
            np.mean([auc_within(course, "course") for course in day.partition_by("course")])
            for day in rows.sort("stage").partition_by("stage")
        ]
    )


def show(label: str, figures: Floats) -> None:
    click.echo(f"{label:<44}" + "".join(f"{figure:>7.3f}" for figure in figures))


def active_days(examples: pl.DataFrame) -> Floats:
    return -examples[ACTIVE_DAYS].fill_null(0.5).to_numpy()


def retrained(base: WarningModel, examples: pl.DataFrame) -> WarningModel:
    """The members that have a share, fitted to `examples` by the shipped recipe."""
    rows = with_poorer_sources(examples)
    serving = {name: member for name, member in base.members.items() if base.shares[name]}
    failed = rows["failed"].to_numpy()
    return replace(base, **{name: member.fit(rows, failed) for name, member in serving.items()})


def leave_each_series_out(base: WarningModel, past: pl.DataFrame, future: pl.DataFrame) -> None:
    """Only for series that the base model has met, since the others have nothing to lose."""
    known = future.filter(pl.col("series").is_in(past["series"].unique().implode())).sort("series")
    logits = []
    for (series,), rows in known.group_by("series", maintain_order=True):
        logits.append(retrained(base, past.filter(pl.col("series") != series)).logits(rows))
        show(f"  AUC lost in {series}", aucs(rows, base.logits(rows)) - aucs(rows, logits[-1]))
    show("Series seen in training", aucs(known, base.logits(known)))
    show("Each left out in turn", aucs(known, np.concatenate(logits)))


@click.command()
@click.argument("bundle", type=FOLDER)
@click.argument("model", type=FOLDER)
def command(bundle: Path, model: Path) -> None:
    """Score MODEL, without local history, on the courses of BUNDLE that it has not seen."""
    records = read_records(bundle)
    base, past = base_and_past(model, records)
    future = only(records, ~past)
    usual, short = on_days(future), on_days(squeezed(future, 3), [round(day / 3) for day in DAYS])
    click.echo(f"{'Mean AUC of courses, on day':<44}" + "".join(f"{day:>7}" for day in DAYS))
    for label, sources in LACKING.items():
        show(label, aucs(usual, base.logits(without_sources(usual, sources))))
    show("Counting active days", aucs(usual, active_days(usual)))
    show("Three times as fast", aucs(short, base.logits(short)))
    show("  click counts alone", aucs(short, base.logits(without_sources(short, COUNTS_ALONE))))
    show("  counting active days", aucs(short, active_days(short)))
    leave_each_series_out(base, training_examples(only(records, past)), usual)


if __name__ == "__main__":
    command()
