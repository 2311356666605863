"""`courselight people`"""

from pathlib import Path

import click

from courselight.cli import options
from courselight.errors import InputError

_what = click.argument("what", type=click.Choice(["person", "course"]))
_number = click.argument("number", type=options.row_id)


@click.group("people")
def command() -> None:
    """Find, export or erase a person or a course."""


@command.command()
@click.argument("text")
@options.data_dir
def find(text: str, data_dir: Path | None) -> None:
    """List people and courses by a name, an email address, a title or an id in the LMS."""
    from courselight.services.privacy import finding

    found = finding.find(options.site_in(data_dir), text, None)
    if not (found.people or found.courses):
        raise InputError("No person or course matches that.")
    for person, platform in found.people:
        click.echo(f"person {person.id}: {_described(person.name, person.lms_id, platform)}")
    for course, platform in found.courses:
        click.echo(f"course {course.id}: {_described(course.title, course.lms_id, platform)}")
    if found.more:
        click.echo("There are more. Give more of the name.", err=True)


@command.command()
@_what
@_number
@click.option("--out", required=True, type=click.Path(path_type=Path), help="A new zip file.")
@options.data_dir
def export(what: str, number: int, out: Path, data_dir: Path | None) -> None:
    """Write all that is held about a person or a course. NUMBER is as `find` shows it."""
    from courselight.services.privacy import exports

    site = options.site_in(data_dir)
    try:
        out.touch(mode=0o600, exist_ok=False)
    except OSError as error:
        raise InputError(f"Cannot write {out}: {error.strerror}") from None
    click.echo(f"Exporting {what} {number}", err=True)
    try:
        make = exports.export_person if what == "person" else exports.export_course
        with out.open("wb") as file:
            file.writelines(make(site, number, None))
    except BaseException:
        out.unlink()
        raise
    click.echo(f"Wrote {out}")


@command.command()
@_what
@_number
@click.option("--yes", is_flag=True, help="Do not ask first.")
@options.data_dir
def erase(what: str, number: int, yes: bool, data_dir: Path | None) -> None:
    """Erase a person or a course for good. NUMBER is as `find` shows it."""
    from courselight.services.privacy import erasure, finding

    site = options.site_in(data_dir)
    if what == "person":
        who = finding.person_record(site, number)
        named = _described(who.person.name, who.person.lms_id, who.platform)
    else:
        which = finding.course_record(site, number)
        named = _described(which.course.title, which.course.lms_id, which.platform)
    if not yes:
        click.confirm(f"Erase {named}? This cannot be undone.", abort=True)
    remove = erasure.erase_person if what == "person" else erasure.erase_course
    receipt = remove(site, number, None)
    click.echo(f"Erased. Note this erasure's number, {receipt}, which is needed to lift it.")


@command.command()
@click.argument("erasure_number", type=options.row_id)
@options.data_dir
def lift(erasure_number: int, data_dir: Path | None) -> None:
    """Let an erased person or course be read from the LMS again."""
    from courselight.services.privacy import erasure

    erasure.lift_erasure(options.site_in(data_dir), erasure_number)
    click.echo("The erasure is lifted.")


def _described(name: str | None, lms_id: str, platform: str) -> str:
    text = f"{name or 'No name'} (id {lms_id} in {platform})"
    return "".join(char if char.isprintable() else " " for char in text)
