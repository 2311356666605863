"""Simulated sites of several sizes, each built once in a folder and then opened as a copy.

    with opened(folder, "course", "sqlite") as copy:
        client_of(create_app(copy.site), copy.members[Role.INSTRUCTOR])

A site stands as it did one day before it was built. `Copy.bring_next_day` gives its LMS that day.
"""

import fcntl
import shutil
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import polars as pl
from sqlalchemy import func, make_url, select

from benchmarks.sites import lms
from benchmarks.sites.building import DAY, fill_site, update_statistics
from benchmarks.sites.multiplying import multiply
from benchmarks.sites.shapes import MULTIPLES, SHAPES
from courselight.adapters.moodle.log_readers import SqlAccount
from courselight.roles import Role
from courselight.services.site import Site, open_site
from courselight.settings import Settings
from courselight.store.tables.activity import Source
from courselight.store.tables.base import Base
from courselight.store.tables.courses import Course, Membership
from courselight.store.tables.moodle import MoodleDatabase
from courselight.store.tables.practice import PracticeSession
from tests.support.servers import free_port, postgres_in, postgres_server, redis_server

DATABASES = ("sqlite", "postgresql")


@dataclass
class Copy:
    site: Site  # with Redis as its broker, if it is on PostgreSQL
    built: Path
    built_at: datetime
    course: Course  # the largest
    members: dict[Role, Membership]  # of that course; the student is one who practises most
    _servers: ExitStack

    def bring_next_day(self, log_since: datetime | None = None) -> int:
        """Starts the LMS, and gives the number of new clicks.

        Its log holds the last two days, or all since `log_since`.
        """
        # Every table is written anew, so a sync reads it whole, as it would from web services.
        bundles = self.site.settings.data_dir / "bundles"
        shutil.copytree(
            self.built / "next-day", bundles, copy_function=shutil.copyfile, dirs_exist_ok=True
        )
        since = log_since or self.built_at - 2 * DAY
        log = pl.scan_parquet(self.built / "log").filter(pl.col("timecreated") >= since.timestamp())
        url = make_url(self._servers.enter_context(postgres_server())).set(database="postgres")
        lms.fill_log_table(str(url), rows := log.collect())
        account = SqlAccount(
            engine="postgresql", host=url.host, port=url.port, database="postgres", user="tests"
        )
        with self.site.database.write() as session:
            session.merge(
                MoodleDatabase(
                    deployment_id=self.course.deployment_id,
                    account=account.model_dump(exclude={"password"}),
                    sealed_password=self.site.vault.encrypt(""),
                )
            )
        return (rows["timecreated"] > (self.built_at - DAY).timestamp()).sum()


def build(folder: Path, name: str, database: str) -> Path:
    """Gives the site's own folder. A site that is there already is left as it is."""
    built = folder.resolve() / f"{name}-{database}"
    folder.mkdir(parents=True, exist_ok=True)
    with built.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (built / "built_at").exists():
            shutil.rmtree(built, ignore_errors=True)
            if name in MULTIPLES:
                today = _build_multiple(built, database, *MULTIPLES[name])
            else:
                (built / "site").mkdir(parents=True)
                today = datetime.now(UTC).replace(microsecond=0)
                with _site_in(built / "site", database, durable=False) as site:
                    fill_site(site, SHAPES[name], built, today)
            (built / "built_at").write_text(today.isoformat())
    return built


def _build_multiple(built: Path, database: str, part: str, times: int) -> datetime:
    if database != "postgresql":
        raise click.UsageError("A site of this size is built on PostgreSQL only.")
    original = build(built.parent, part, database)
    built.mkdir()
    _copy([one for one in original.iterdir() if one.name != "built_at"], built)
    with _site_in(built / "site", database, durable=False) as site:
        multiply(site, SHAPES[part], times, built)
        update_statistics(site)
    return _built_at(original)


def _copy(paths: Iterable[Path], folder: Path) -> None:
    """Unlike shutil, cp keeps the owner, which PostgreSQL checks."""
    subprocess.run(["cp", "-a", *paths, folder], check=True)


def _built_at(built: Path) -> datetime:
    return datetime.fromisoformat((built / "built_at").read_text())


@contextmanager
def opened(folder: Path, name: str, database: str) -> Iterator[Copy]:
    """A temporary copy, with its servers running. The site is built first if need be."""
    built = build(folder, name, database)
    with TemporaryDirectory() as temporary, ExitStack() as servers:
        _copy([*(built / "site").iterdir(), built / "bundles"], Path(temporary))
        site = servers.enter_context(_site_in(Path(temporary), database, durable=True))
        with site.database.write() as session:
            for table in Base.metadata.sorted_tables:  # to try an index without a new build
                for index in table.indexes:
                    index.create(session.connection(), checkfirst=True)
            for source in session.scalars(select(Source).filter_by(kind="bundle")):
                bundle = Path(temporary, "bundles", source.settings["course"])
                source.settings = source.settings | {"folder": str(bundle)}
            course = session.scalars(select(Course).order_by(Course.id).limit(1)).one()
            members = _members(session, course)
        yield Copy(site, built, _built_at(built), course, members, servers)


@contextmanager
def _site_in(folder: Path, database: str, *, durable: bool) -> Iterator[Site]:
    with ExitStack() as servers:
        urls = {"database_url": None, "broker_url": None}
        if database == "postgresql":
            server = servers.enter_context(postgres_in(folder, durable=durable))
            database_url = f"{server}/postgres"
            if not durable:  # a build has no use for checks of foreign keys
                database_url += "?options=-csession_replication_role%3Dreplica"
            broker = servers.enter_context(redis_server(folder))
            urls = {"database_url": database_url, "broker_url": broker}
        site = open_site(Settings(data_dir=folder, port=free_port(), **urls))
        with closing(site.database):
            yield site


def _members(session, course: Course) -> dict[Role, Membership]:
    present = select(Membership).filter_by(course_id=course.id, left_at=None)
    sessions = select(func.count()).where(
        PracticeSession.course_id == course.id, PracticeSession.person_id == Membership.person_id
    )
    return {one.role: one for one in session.scalars(present.order_by(sessions.scalar_subquery()))}
