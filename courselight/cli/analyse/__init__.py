"""`courselight analyse`: each analysis is a module here with a `command`."""

import click

from courselight.cli.lazy_group import LazyGroup


@click.group(
    "analyse",
    cls=LazyGroup,
    summaries={
        "courses": "The courses that each learner may want next, and why.",
        "recall": "The chance of each answer being right, from earlier answers alone.",
        "styles": "Each learner's study habits or learning style, and why.",
        "warnings": "Who was at risk on a given day of each course, and why.",
    },
)
def command() -> None:
    """Replay past terms from a bundle, with the code that the service runs."""
