"""The `courselight` command.

A command imports what it needs only when it runs, so that its `--help` answers at once.
"""

import click

from courselight.cli.lazy_group import LazyGroup


@click.group(
    cls=LazyGroup,
    summaries={
        "demo": "Try everything in a small LMS on this computer.",
        "serve": "Run the whole service: web, worker and scheduler.",
        "web": "Run the web part alone.",
        "worker": "Run background jobs alone.",
        "scheduler": "Run the schedule alone.",
        "ready": "Check that the parts of the service are up.",
        "admin": "Manage who can sign in to the admin console.",
        "platform": "Register and check LMSs.",
        "people": "Find, export or erase a person or a course.",
        "practice": "Rebuild what is kept about a course's practice.",
        "backup": "Write everything to one file, while the service runs.",
        "restore": "Fill a new installation from a backup.",
        "move": "Copy everything to another database, such as PostgreSQL.",
        "inspect": "Read a file as an upload would, and store nothing.",
        "history": "Import past terms for the models to learn from.",
        "analyse": "Replay past terms from a bundle, without a server.",
    },
)
@click.version_option(package_name="courselight")
def main() -> None:
    """Early warnings and practice inside Moodle and Canvas."""
