"""`courselight inspect`: each kind of file is a module here with a `command`."""

import click

from courselight.cli.lazy_group import LazyGroup


@click.group(
    "inspect",
    cls=LazyGroup,
    summaries={
        "logs": "A Moodle Logs report or a Canvas course activity report.",
        "questions": "A Moodle, Canvas or spreadsheet file of questions.",
    },
)
def command() -> None:
    """Read a file as an upload would, and store nothing."""
