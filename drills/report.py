"""A drill's table and its verdicts."""

from collections.abc import Iterable

import click

from drills.promises import Promise


def print_row(name: str, cells: Iterable[str | float | None]) -> None:
    """A number is in seconds, and None is a wait that never ended."""
    texts = (f"{one:.2f} s" if isinstance(one, float) else one or "never" for one in cells)
    click.echo(f"{name:<32}" + "".join(f"{text:>23}" for text in texts))


def print_promises(promises: Iterable[Promise]) -> None:
    for promise in promises:
        verdict = "kept  " if promise.kept else click.style("BROKEN", fg="red")
        click.echo(f"{verdict} {promise.text}{promise.evidence and ': '}{promise.evidence}")
