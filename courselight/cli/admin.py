"""`courselight admin`"""

import sys
from pathlib import Path

import click

from courselight.cli import options


@click.group("admin")
def command() -> None:
    """Manage who can sign in to the admin console."""


@command.command()
@click.argument("name")
@options.data_dir
def add(name: str, data_dir: Path | None) -> None:
    """Create an admin. The password is asked for, or read from standard input."""
    from courselight.services import admins

    site = options.site_in(data_dir)
    admin = admins.add_admin(site, name, _ask_password())
    click.echo(f"{admin.username} can now sign in at {site.settings.origin}/admin/")


@command.command()
@click.argument("name")
@options.data_dir
def password(name: str, data_dir: Path | None) -> None:
    """Set an admin's password, end their sessions and lift a lock-out."""
    from courselight.services import admins

    admins.set_password(options.site_in(data_dir), name, _ask_password())
    click.echo("The password is changed.")


def _ask_password() -> str:
    # Never an option, which other users of the machine could read from the process list.
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    return str(click.prompt("Password", hide_input=True, confirmation_prompt=True))
