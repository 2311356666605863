"""`courselight history`"""

from pathlib import Path

import click

from courselight.cli import options


@click.group("history")
def command() -> None:
    """Import past terms for the models to learn from."""


@command.command("import")
@click.argument("bundle", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--platform",
    "platform_id",
    required=True,
    type=options.row_id,
    metavar="ID",
    help="As `courselight platform list` shows it.",
)
@options.data_dir
def import_(bundle: Path, platform_id: int, data_dir: Path | None) -> None:
    """Import the finished courses of BUNDLE, a folder or a zip file.

    A course that was imported before is replaced.
    """
    from courselight.services.history.bundle_import import import_archive, import_bundle

    site = options.site_in(data_dir)
    if bundle.is_dir():
        imported = import_bundle(site, platform_id, bundle, _report)
    else:
        imported = import_archive(site, platform_id, bundle, str(bundle), _report)
    click.echo(f"Courses imported: {imported.courses:,}, with {imported.enrolments:,} enrolments")
    for reason, count in imported.skipped.items():
        click.echo(f"Courses left out ({reason}): {count:,}")


def _report(share: float, step: str) -> None:
    click.echo(f"{share:>4.0%}  {step}", err=True)
