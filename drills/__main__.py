"""Runs the drills, and fails if a promise is broken."""

import os
import resource
import shutil
import signal
import sys
import tempfile
import time
from pathlib import Path

import click

from drills import bad_lms, full_disk, kills, launches
from drills.installation import STACKS
from drills.report import print_promises

DRILLS = {"kills": kills, "bad-lms": bad_lms, "full-disk": full_disk, "launches": launches}
_UNSHARED = "DRILL_HAS_ITS_OWN_MOUNTS"


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(DRILLS)))
@click.option("--stack", "stacks", multiple=True, type=click.Choice(list(STACKS)), default=STACKS)
@click.option("--students", type=click.IntRange(1, 2000), help="Instead of the drill's own number.")
def main(names: tuple[str, ...], stacks: tuple[str, ...], students: int | None) -> None:
    """Run the named drills, or all of them, on each stack."""
    names = names or tuple(DRILLS)
    if "full-disk" in names and _UNSHARED not in os.environ:
        _restart_with_own_mounts()
    for name in [name for name in os.environ if name.startswith("COURSELIGHT_")]:
        del os.environ[name]  # they might name a real database or mail server
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are stopped
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    broken = [
        f"{name} on {stack}"
        for name in names
        for stack in stacks
        if not _passes(name, stack, students or DRILLS[name].STUDENTS)
    ]
    if broken:
        raise click.ClickException(f"Promises were broken: {', '.join(broken)}")


def _passes(name: str, stack: str, students: int) -> bool:
    click.secho(f"\n{name}: {STACKS[stack]}, {students} simulated students", bold=True)
    began, folder = time.monotonic(), Path(tempfile.mkdtemp(prefix="drill-"))
    folder.chmod(0o711)  # PostgreSQL may run as another user
    passed = False
    try:
        promises = DRILLS[name].run(stack, folder, students)
        print_promises(promises)
        passed = all(promise.kept for promise in promises)
    finally:
        took, load = time.monotonic() - began, os.getloadavg()[0]
        click.echo(f"Took {took:.0f} s on {os.cpu_count()} cores, load {load:.1f}")
        if passed:
            shutil.rmtree(folder)
        else:
            click.echo(f"The logs are in {folder}")
    return passed


def _restart_with_own_mounts() -> None:
    rights = [] if os.geteuid() == 0 else ["--map-current-user", "--keep-caps"]
    command = ["unshare", "--mount", *rights, *sys.orig_argv]
    os.execvpe("unshare", command, os.environ | {_UNSHARED: "1"})


if __name__ == "__main__":
    main()
