"""Train a base warning model on a bundle's finished courses.

python scripts/train_warning_model.py ../shared/data/oulad
python scripts/train_warning_model.py ../shared/data/oulad --before 2014-01-01 --out base-2013
"""

from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import click
import polars as pl

from courselight.adapters.bundle.tables import read_records
from courselight.analytics.warnings.examples import finished_courses
from courselight.analytics.warnings.model import SHIPPED
from courselight.analytics.warnings.training import train, training_examples
from courselight.errors import CourselightError


@click.command()
@click.argument("bundle", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--before",
    type=click.DateTime(["%Y-%m-%d"]),
    help="Use only courses that started before this day. Needs --out.",
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="A folder for COURSELIGHT_BASE_MODEL.  [default: replace the shipped model]",
)
def main(bundle: Path, before: datetime | None, out: Path | None) -> None:
    """Train a base warning model on the finished courses of BUNDLE."""
    if before and not out:
        raise click.UsageError("--before needs --out: the shipped model learns from every term.")
    try:
        records = read_records(bundle)
    except CourselightError as error:
        raise click.ClickException(str(error)) from None
    courses = finished_courses(records)
    if before:
        courses = courses.filter(pl.col("start") < before.replace(tzinfo=UTC))
    if courses.is_empty():
        raise click.ClickException(f"{bundle} has no such course with outcomes.")
    click.echo(f"Replaying {', '.join(courses['course'])}")
    examples = training_examples(replace(records, courses=courses))
    click.echo(f"Training on {examples.height:,} examples")
    model = train(examples)
    model.save(out or SHIPPED)
    click.echo(f"Shares of the blend, chosen on subjects left out: {model.shares}")
    click.echo(f"Saved {model.name} in {out or SHIPPED}")


if __name__ == "__main__":
    main()
