"""`courselight analyse`: the options of each analysis, whose work is a module here."""

import os
from datetime import datetime
from pathlib import Path
from typing import TextIO

import click

_BUNDLE = click.Path(exists=True, file_okay=False, path_type=Path)


def _time(context: click.Context, option: click.Parameter, text: str) -> datetime:
    try:
        return datetime.fromisoformat(text.strip())
    except ValueError:
        raise click.BadParameter(f'"{text}" is not like 2030-03-04 or 2030-03-04T09:00Z.') from None


def _writable(context: click.Context, option: click.Parameter, file: Path) -> Path:
    if not (file.exists() or (file.parent.is_dir() and os.access(file.parent, os.W_OK))):
        raise click.BadParameter(f"{file.parent} is not a folder that can be written to.")
    return file


_out = click.option(
    "--out",
    required=True,
    type=click.Path(dir_okay=False, writable=True, readable=False, path_type=Path),
    callback=_writable,
    help="The CSV file to write.",
)


@click.group("analyse")
def command() -> None:
    """Replay past terms from a bundle, with the code that the service runs."""


@command.command("courses", short_help="The courses that each learner may want next, and why.")
@click.argument("bundle", type=_BUNDLE)
@click.option(
    "--top", default=10, show_default=True, type=click.IntRange(1, 200), help="Courses a learner."
)
@_out
def courses_(bundle: Path, top: int, out: Path) -> None:
    """Write the courses that each learner may want next, and the reason for each.

    "Now" is the latest enrolment in BUNDLE. A course that is hidden, closed, ended or already
    taken in any of its runs is never suggested.
    """
    from courselight.cli.analyse import courses

    courses.run(bundle, top, out)


@command.command(
    "recall", short_help="The chance of each answer being right, from earlier answers alone."
)
@click.argument("bundle", type=_BUNDLE)
@click.option(
    "--from",
    "start",
    required=True,
    metavar="TIME",
    callback=_time,
    help="An ISO 8601 date or time. Without an offset, it is in each course's time zone.",
)
@_out
def recall_(bundle: Path, start: datetime, out: Path) -> None:
    """Write the predicted chance of a right answer, for each answer at or after TIME.

    Each is predicted from earlier answers only, by the memory model as the service would have
    updated and refitted it. `row` counts from 0 in the answers table of BUNDLE.
    """
    from courselight.cli.analyse import recall

    recall.run(bundle, start, out)


@command.command("styles", short_help="Each learner's study habits or learning style, and why.")
@click.argument("bundle", type=_BUNDLE)
@_out
def styles_(bundle: Path, out: Path) -> None:
    """Write each learner's leaning on the four Felder-Silverman dimensions, and the reasons.

    A classifier serves a dimension only if it predicts the scores in BUNDLE's styles table better
    than shuffled ones. Otherwise the leaning describes study habits.
    """
    from courselight.cli.analyse import styles

    styles.run(bundle, out)


@command.command("warnings", short_help="Who was at risk on a given day of each course, and why.")
@click.argument("bundle", type=_BUNDLE)
@click.option(
    "--day", required=True, type=click.IntRange(0, 3650), help="Days since each course's start."
)
@click.option("--history", type=_BUNDLE, help="A bundle of finished courses to adapt to.")
@click.option(
    "--dnna",
    type=click.File("w", encoding="utf-8", atomic=True),
    help="A JSON file for DNNA's reading of each course: concepts, weeks and credibility.",
)
@_out
def warnings_(bundle: Path, day: int, history: Path | None, dnna: TextIO | None, out: Path) -> None:
    """Write each learner's risk of failing or withdrawing, and the reasons for it.

    Covers everyone enrolled DAY days into each course of BUNDLE, from what was known by then.
    COURSELIGHT_BASE_MODEL names a folder whose model replaces the shipped one.
    """
    from courselight.cli.analyse import warnings

    warnings.run(bundle, day, history, dnna, out)
