"""Builds simulated sites, and says how much each holds."""

from pathlib import Path

import click
from sqlalchemy import func, select

from benchmarks.sites import DATABASES, opened
from benchmarks.sites.shapes import NAMES
from courselight.store.tables.activity import ActivityDay
from courselight.store.tables.base import Base

_COUNTED = "courses people memberships submissions questions answers memories quiz_attempts"


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.argument("names", nargs=-1, required=True, type=click.Choice(NAMES))
@click.option("--database", "databases", multiple=True, type=click.Choice(DATABASES))
def run(folder: Path, names: tuple[str, ...], databases: tuple[str, ...]) -> None:
    """Build the sites NAMES in FOLDER, unless they are there."""
    for name in names:
        for database in databases or DATABASES:
            with opened(folder, name, database) as copy, copy.site.database.read() as session:
                sizes = {"events": session.scalar(select(func.sum(ActivityDay.clicks)))} | {
                    table: session.scalar(
                        select(func.count()).select_from(Base.metadata.tables[table])
                    )
                    for table in _COUNTED.split()
                }
            held = ", ".join(f"{size:,} {what}" for what, size in sizes.items())
            click.echo(f"{name} on {database}: {held}")


if __name__ == "__main__":
    run()
