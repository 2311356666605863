"""The disk fills up while a class practises, and later has room again."""

import errno
import sqlite3
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from courselight.services.site import Site
from drills import recovery
from drills.campus import Campus
from drills.installation import installed
from drills.promises import Promise, comes_true, only_clear_refusals, promises_to
from drills.report import print_row
from drills.students import QUESTIONS, Class
from tests.support.jobs import queue_job
from tests.support.servers import postgres_program, wait_until

STUDENTS = 400
MESSAGES = 100
DISK_MEGABYTES = 200
FULL_SECONDS = 15  # from the first refusal


def run(stack: str, folder: Path, students: int = STUDENTS) -> list[Promise]:
    with ExitStack() as running:
        disk = running.enter_context(_small_disk(folder / "disk"))
        tool = running.enter_context(
            installed(stack, disk, folder, job_lease_seconds=recovery.LEASE_SECONDS)
        )
        campus = Campus(tool.site, running, students)
        group = Class(campus, campus.add_course(QUESTIONS))
        with group.practising():
            wait_until(lambda: len(group.acknowledged) > students / 2)
            queue_job(tool.site, "refresh_grades")
            campus.write_to(group.course, campus.subjects[:MESSAGES])
            with _filled(disk):
                comes_true(lambda: group.refusals, recovery.LIMIT_SECONDS)
                time.sleep(FULL_SECONDS)
            times = recovery.time_recovery(group, time.monotonic())
        print_row("", recovery.HEADINGS)
        print_row("After there is room again", times)
        named = any("disk is full" in text for _, text in group.refusals)
        return [
            *promises_to(group),
            only_clear_refusals(group.refusals),
            Promise("The error names the full disk", named, ""),
            _is_sound(tool.site),
            Promise("The service carries on", None not in times and not tool.service.restarts, ""),
        ]


@contextmanager
def _small_disk(folder: Path) -> Iterator[Path]:
    """In memory, and seen only within the drill's own mount namespace."""
    folder.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", f"size={DISK_MEGABYTES}m", "tmpfs", folder]
    subprocess.run(mount, check=True)
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def _filled(disk: Path) -> Iterator[None]:
    filler = disk / "filler"
    with filler.open("wb", buffering=0) as file:
        try:
            for _ in range(2 * DISK_MEGABYTES):  # bounded, whatever `disk` is
                file.write(bytes(1 << 20))
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise
    try:
        yield
    finally:
        filler.unlink()


def _is_sound(site: Site) -> Promise:
    if site.database.is_sqlite:
        with closing(sqlite3.connect(site.database.engine.url.database)) as connection:
            checks = ("PRAGMA integrity_check", "PRAGMA foreign_key_check")
            found = [row for check in checks for row in connection.execute(check)]
        return Promise("Nothing is corrupt", found == [("ok",)], f"integrity_check {found[0][0]}")
    check = [postgres_program("pg_amcheck"), "--install-missing", "--heapallindexed"]
    status = subprocess.call([*check, site.settings.database])
    return Promise("Nothing is corrupt", status == 0, f"pg_amcheck ended with {status}")
