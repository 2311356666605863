"""Every command that ends by itself, on simulated sites, and the slowest `--help`."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from itertools import product, takewhile
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import click
import polars as pl
from sqlalchemy import select

from benchmarks.logs import ZONE, write_log
from benchmarks.pages.forms import launching_lms
from benchmarks.question_files import moodle_xml
from benchmarks.servers import serving_tool
from benchmarks.sites import DATABASES, Copy, opened
from benchmarks.sites.lms import write_bundle
from benchmarks.sites.shapes import SHAPES, Shape
from benchmarks.store_events import TERM
from courselight import cli
from courselight.demo.enrolling import simulate_enrolments
from courselight.roles import Role
from courselight.store.tables.practice import Answer, PracticeSession
from courselight.store.tables.questions import Question, QuestionVersion
from tests.support.clients import PASSWORD

_CLICKS_A_STUDENT = 250


def seconds(arguments: list, environment: dict[str, str]) -> tuple[float, float]:
    """Wall and CPU time."""
    command = [sys.executable, "-m", "courselight", *map(str, arguments)]
    began, before = perf_counter(), os.times()
    done = subprocess.run(
        command, env=os.environ | environment, input=PASSWORD, text=True, capture_output=True
    )
    if done.returncode:
        raise click.ClickException(f"{command[3:]} failed: {done.stdout}{done.stderr}")
    return perf_counter() - began, sum(os.times()[2:4]) - sum(before[2:4])


def every_command(command: click.Command, *path: str) -> Iterator[tuple[str, ...]]:
    yield path
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from every_command(command.get_command(context, name), *path, name)


def commands_on(copy: Copy, shape: Shape, folder: Path) -> Iterator[list]:
    """In an order in which each finds what it needs."""
    past, student = next((copy.built / "past").iterdir()), copy.members[Role.STUDENT].person_id
    out, backup, moved = ["--out", folder / "out.csv"], folder / "backup.zip", folder / "moved.db"
    with launching_lms(copy), serving_tool(copy.site.settings):
        yield ["ready", "web", "database"]
        yield ["platform", "check"]
    yield ["admin", "add", "ada"]
    yield ["admin", "password", "ada"]
    urls = [f"--{name}-url=https://lms.example/{name}" for name in ("auth", "token", "jwks")]
    ids = ["--issuer=https://lms.example", "--client-id=1", "--deployment-id=1"]
    yield ["platform", "add", *ids, *urls]
    for name in ("invite", "list", "rotate-keys"):
        yield ["platform", name]
    yield ["backup", backup]
    yield ["restore", backup, "--data-dir", folder / "restored"]
    copy.site.database.close()  # a database that is in use cannot be moved
    yield ["move", f"sqlite:///{moved}"]

    write_log(log := folder / "log.csv", _CLICKS_A_STUDENT * shape.students, shape.students)
    dates = [f"--start={TERM.start:%F}", f"--end={TERM.end:%F}", f"--timezone={ZONE}"]
    yield ["inspect", "logs", log, *dates]
    (bank := folder / "bank.xml").write_bytes(moodle_xml(shape.questions))
    yield ["inspect", "questions", bank]
    yield ["history", "import", past, "--platform=1"]
    yield ["analyse", "warnings", past, "--day=56", *out]
    yield ["analyse", "styles", past, *out]
    yield ["analyse", "recall", _answers(copy, folder / "answers"), "--from=2000-01-01", *out]
    yield ["analyse", "courses", _enrolments(copy, shape, folder / "enrolments"), *out]

    yield ["practice", "rebuild", copy.course.id]
    yield ["people", "find", "an"]
    for what, number in (("person", student), ("course", copy.course.id)):
        yield ["people", "export", what, number, "--out", folder / f"{what}.zip"]
        yield ["people", "erase", what, number, "--yes"]
    yield ["people", "lift", 1]


def _answers(copy: Copy, bundle: Path) -> Path:
    log = (
        select(PracticeSession.person_id.label("learner"), Question.key.label("question"))
        .add_columns(Question.topic_id.label("topic"), Answer.answered_at.label("time"))
        .add_columns((Answer.score == 1).label("correct"))
        .join_from(PracticeSession, Answer)
        .join(QuestionVersion)
        .join(Question)
    )
    with copy.site.database.read() as session:
        answers = pl.read_database(log, session.connection())
    write_bundle(bundle, {"answers": answers.with_columns(course=1)})
    return bundle


def _enrolments(copy: Copy, shape: Shape, bundle: Path) -> Path:
    courses = pl.Series("course", range(shape.listings)).cast(pl.String)
    enrolments = simulate_enrolments(courses, 12, 2 * shape.students, copy.built_at, shape.seed)
    write_bundle(bundle, {"courses": courses.to_frame(), "enrolments": enrolments})
    return bundle


def _environment(copy: Copy, command: str) -> dict[str, str]:
    """A restore needs an empty database, which on SQLite its new folder gives."""
    settings, engine = copy.site.settings, copy.site.database.engine
    if command == "restore" and settings.uses_postgresql:
        with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            connection.exec_driver_sql("CREATE DATABASE restored")
        return {"COURSELIGHT_DATABASE_URL": str(engine.url.set(database="restored"))}
    return settings.as_environment()


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.argument("names", nargs=-1, type=click.Choice(list(SHAPES)))
@click.option("--database", "databases", multiple=True, type=click.Choice(DATABASES))
def run(folder: Path, names: tuple[str, ...], databases: tuple[str, ...]) -> None:
    """Time the commands on the sites NAMES, which are built in FOLDER unless they are there."""
    click.echo(f"{'wall':>7}{'CPU':>7}  (s)")
    helps = [(*seconds([*path, "--help"], {}), path) for path in every_command(cli.main)]
    for wall, cpu, path in (helps[0], max(helps[1:])):
        click.echo(f"{wall:7.2f}{cpu:7.2f}  courselight {' '.join((*path, '--help'))}")
    for name, database in product(names, databases or DATABASES):
        click.secho(f"\n{name} on {database}", bold=True)
        with opened(folder, name, database) as copy, TemporaryDirectory() as files:
            for arguments in commands_on(copy, SHAPES[name], Path(files)):
                wall, cpu = seconds(arguments, _environment(copy, arguments[0]))
                words = takewhile(lambda one: re.fullmatch("[a-z][a-z-]*", str(one)), arguments[:3])
                click.echo(f"{wall:7.2f}{cpu:7.2f}  {' '.join(words)}")


if __name__ == "__main__":
    run()
