"""`courselight practice`"""

from pathlib import Path

import click

from courselight.cli import options


@click.group("practice")
def command() -> None:
    """Look after what is kept about students' practice."""


@command.command()
@click.argument("course", type=options.row_id)
@options.data_dir
def rebuild(course: int, data_dir: Path | None) -> None:
    """Work out recall and due dates again, from a course's answers.

    COURSE is its number, as `courselight people find` shows it. No answer or grade changes, and
    the course's students wait until it is done.
    """
    from courselight.services.practice.rebuilding import rebuild_memories
    from courselight.services.privacy.finding import course_record

    site = options.site_in(data_dir)
    title = course_record(site, course).course.title
    click.echo(f"Replaying the answers of {title!r}", err=True)
    rebuild_memories(site, course)
    click.echo("Recall and due dates now follow from the answers.")
