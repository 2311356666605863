"""Runs modules here that define `main()`, each in a process of its own."""

import os
import pkgutil
import platform
import subprocess
import sys
from importlib import import_module

import click

import benchmarks

NAMES = [
    module.name
    for module in pkgutil.iter_modules(benchmarks.__path__)
    if module.name != "__main__" and hasattr(import_module(f"benchmarks.{module.name}"), "main")
]
USUAL = ("launch", "answer", "refresh", "logs", "warnings")  # some others take many minutes


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(NAMES))
def run(names: tuple[str, ...]) -> None:
    """Run the named benchmarks, or those of the main paths."""
    click.echo(
        f"Python {platform.python_version()} on {platform.machine()}, "
        f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}"
    )
    failed = []
    for name in names or USUAL:
        click.secho(f"\n{name}", bold=True)
        if subprocess.call([sys.executable, "-m", f"benchmarks.{name}"]):
            failed.append(name)
    if failed:
        raise click.ClickException(f"These benchmarks failed: {', '.join(failed)}")


if __name__ == "__main__":
    run()
