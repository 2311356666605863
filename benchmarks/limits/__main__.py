"""Tries each case in a process of its own, on a fresh installation."""

import re
import resource
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import click

from benchmarks.limits import files, forms, replies
from benchmarks.limits.cases import MB, Campus
from courselight.services.site import open_site
from courselight.settings import Settings
from courselight.tasks.registry import load_handlers

CASES = {f"past   {case.name}": case for case in (*files.PAST, *forms.PAST, *replies.PAST)}
CASES |= {f"below  {case.name}": case for case in (*files.BELOW, *forms.BELOW)}


@click.command()
@click.argument("pattern", default="")
def main(pattern: str) -> None:
    """Try the limits whose line matches PATTERN, or all."""
    load_handlers()
    click.echo(f"{'Input  Limit':<46}{'CPU s':>7}{'Peak MB':>9}")
    with TemporaryDirectory() as name:
        open_site(Settings(data_dir=Path(name, "empty"))).database.close()
        passed = [_report(one, Path(name)) for one in CASES if re.search(pattern, one)]
    sys.exit(not passed or not all(passed))


def _report(name: str, root: Path) -> bool:
    case, folder = CASES[name], shutil.copytree(root / "empty", root / "case")
    try:
        _apart(_make, name, folder)
        seconds, peak, outcome = _apart(_try, name, folder)
    except Exception as error:
        click.echo(f"{name:<62}  FAILED: {error!r:.300}")
        return False
    finally:
        shutil.rmtree(folder)
    fault = f"over {case.seconds} s" if seconds > case.seconds else ""
    if not re.search(case.expected, outcome):
        fault = f"no “{case.expected}” in {outcome:.500}"
    click.echo(f"{name:<46}{seconds:>7.2f}{peak:>9}  {fault and f'FAILED: {fault}'}".rstrip())
    return not fault


def _apart(step, *arguments):
    with ProcessPoolExecutor(1, get_context("fork")) as process:
        return process.submit(step, *arguments).result()


def _make(name: str, folder: Path) -> None:
    CASES[name].make(folder / "input")


def _try(name: str, folder: Path) -> tuple[float, int, str]:
    case = CASES[name]
    resource.setrlimit(resource.RLIMIT_DATA, (case.megabytes * MB,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (int(case.seconds) + 10,) * 2)
    campus = Campus(open_site(Settings(data_dir=folder)))
    start = process_time()
    outcome = case.send(campus, folder / "input")
    return process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10, outcome


if __name__ == "__main__":
    main()
