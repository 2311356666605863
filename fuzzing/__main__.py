"""Runs each target in a process of its own, and prints what came of it."""

import json
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click

from fuzzing.targets import TARGETS

_ROW = "{:<22}{:>8}{:>12}{:>10}{:>8}{:>10}  {}"


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(TARGETS)))
@click.option("--seconds", default=600, show_default=True, help="CPU time for each target.")
@click.option("--jobs", default=2, show_default=True, help="Targets at once.")
@click.option("--into", default="build/fuzzing", show_default=True, type=Path)
def main(names: tuple[str, ...], seconds: int, jobs: int, into: Path) -> None:
    """Fuzz the named parsers, or all, from their seeds. Findings are kept in a folder for each."""
    click.echo(
        _ROW.format("Target", "CPU s", "Executions", "Accepted", "Edges", "Slowest", "Findings")
    )
    with ThreadPoolExecutor(jobs) as pool:
        survived = list(pool.map(lambda name: _run(name, seconds, into / name), names or TARGETS))
    if not all(survived):
        raise click.ClickException(f"The inputs that failed are under {into}.")


def _run(name: str, seconds: int, folder: Path) -> bool:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    command = [sys.executable, "-m", "fuzzing.run", name, str(seconds), str(folder)]
    with (folder / "log").open("w") as log:
        threads = {"POLARS_MAX_THREADS": "1"}  # idle ones spin, which would count as fuzzing
        status = subprocess.call(command, stdout=log, stderr=log, env=os.environ | threads)
    if not (folder / "result.json").exists():
        click.echo(f"{name:<22}crashed or hung, with status {status}: see {folder / 'log'}")
        return False
    result = json.loads((folder / "result.json").read_text())
    edges = re.findall(r" cov: (\d+)", (folder / "log").read_text(errors="ignore"))
    click.echo(
        _ROW.format(
            name,
            f"{result['cpu_seconds']:.0f}",
            f"{result['executions']:,}",
            f"{result['accepted'] / result['executions']:.0%}",
            edges[-1] if edges else 0,
            f"{result['slowest']:.2f} s",
            "; ".join(result["findings"]) or "none",
        )
    )
    return not result["findings"]


if __name__ == "__main__":
    main()
