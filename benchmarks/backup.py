"""Backup, restore and move of simulated activity, beside each database's own tools.

python -m benchmarks.backup [MILLIONS OF ROWS]
"""

import os
import shutil
import subprocess
import sys
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
import polars as pl
import psycopg

from courselight.services.site import open_site
from courselight.settings import Settings
from courselight.store.frames import append, pack
from courselight.store.tables.activity import ActivityDay
from courselight.store.tables.courses import Membership, Person
from tests.support.factories import make_course, make_deployment
from tests.support.servers import postgres_server

STUDENTS, DAYS = 1000, 100  # of each course
FIELDS = pl.Schema({"item": pl.String, "kind": pl.String, "count": pl.Int64})
SQLITE_BACKUP = "import sqlite3 as s, sys; s.connect(sys.argv[1]).backup(s.connect(sys.argv[2]))"


def fill(folder, courses):
    """The largest table of a real site: a row for each student, course and day."""
    site, random = open_site(Settings(data_dir=folder)), np.random.default_rng(0)
    deployment, ids = make_deployment(site), pl.Series(range(1, STUDENTS + 1))
    with site.database.write() as session:
        people = pl.DataFrame({"id": ids, "lms_id": ids.cast(pl.String)})
        append(session, Person, people.with_columns(deployment_id=deployment.id))
    days = pl.DataFrame({"day": [date(2026, 2, 2) + timedelta(days=n) for n in range(DAYS)]})
    for _ in range(courses):
        members = pl.DataFrame({"person_id": ids, "course_id": make_course(site, deployment).id})
        visits = pl.concat([members.join(days, how="cross")] * 3)
        visits = visits.with_columns(
            item=pl.Series(random.integers(1000, 1200, visits.height)).cast(pl.String),
            kind=pl.Series(random.choice(["page", "forum", "quiz"], visits.height)),
            count=random.geometric(0.4, visits.height),
        )
        rows = pack(visits, ["course_id", "person_id", "day"], FIELDS, clicks=pl.sum("count"))
        flags = dict.fromkeys(["was_staff", "test_user", "excluded"], False)
        with site.database.write() as session:
            append(session, Membership, members.with_columns(role=pl.lit("student"), **flags))
            append(session, ActivityDay, rows)
    site.database.close()


def run(label, *command, writes=None, database=""):
    began = perf_counter()
    environment = os.environ | {"COURSELIGHT_DATABASE_URL": database}
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        _pid, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{label} failed")
    # No child's peak is reported as less than this script's, which the other tools stay under.
    memory = f"{usage.ru_maxrss >> 10} MB" if "courselight" in command else ""
    size = f"{writes.stat().st_size / 1e6:6.0f} MB" if writes else ""
    print(
        f"  {label:<38}{perf_counter() - began:6.1f} s{usage.ru_utime + usage.ru_stime:6.1f} s"
        f"{memory:>9}{size}",
        flush=True,
    )


def measure(folder, server):
    ours, dump, copy = folder / "backup.zip", folder / "dump", folder / "copy.db"
    first, moved, restored, undumped = folder / "first", *(f"{server}/{name}" for name in "abc")
    with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
        for name in "abc":
            connection.execute(f"CREATE DATABASE {name}")

    def courselight(label, *arguments, data_dir=first, **options):
        command = sys.executable, "-m", "courselight", *arguments, "--data-dir", data_dir
        run(label, *command, **options)

    stored = first / "courselight.db"
    print(f"  {'':<38}{'wall':>8}{'own CPU':>8}{'memory':>9}{'file':>9}")
    courselight("SQLite: backup", "backup", ours, writes=ours)
    run("SQLite: its own backup", sys.executable, "-c", SQLITE_BACKUP, stored, copy, writes=copy)
    copy.unlink()
    courselight("SQLite: restore", "restore", ours, data_dir=folder / "second")
    shutil.rmtree(folder / "second")
    courselight("Move from SQLite to PostgreSQL", "move", moved)
    courselight("PostgreSQL: backup", "backup", ours, writes=ours, database=moved)
    run("PostgreSQL: pg_dump -Fc", "pg_dump", "-Fc", "-f", dump, moved, writes=dump)
    courselight("PostgreSQL: restore", "restore", ours, database=restored)
    run("PostgreSQL: pg_restore -1", "pg_restore", "-1", "-d", undumped, dump)


def main(millions=2.0):
    courses = round(millions * 1e6 / STUDENTS / DAYS)
    with TemporaryDirectory() as folder, postgres_server(durable=True) as server:
        # Apart, because a child's peak memory is never reported as less than its parent's.
        subprocess.run([sys.executable, "-m", __spec__.name, folder, str(courses)], check=True)
        print(f"{courses * STUDENTS * DAYS:,} simulated days of activity")
        measure(Path(folder), server)


if __name__ == "__main__":
    if len(sys.argv) == 3:
        fill(Path(sys.argv[1], "first"), int(sys.argv[2]))
    else:
        main(*map(float, sys.argv[1:]))
