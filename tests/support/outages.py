"""Real failures of a test's own database, which last as long as a block."""

from contextlib import contextmanager
from pathlib import Path

import psycopg
from sqlalchemy import event, text

_REFUSE_ANSWERS = """
CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
CREATE TRIGGER no_room BEFORE INSERT ON answers EXECUTE FUNCTION no_room()
"""
_PAD_ANSWERS = """
CREATE TRIGGER pad AFTER INSERT ON answers BEGIN INSERT INTO padding VALUES (zeroblob(1e6)); END
"""


@contextmanager
def unreachable(site):
    url = site.database.engine.url
    if site.database.is_sqlite:
        site.database.close()
        file = Path(url.database)
        away = file.rename(file.with_suffix(".away"))
        file.mkdir()
        yield
        file.rmdir()
        away.rename(file)
        return
    server = url.set(drivername="postgresql", database="postgres").render_as_string()
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"ALTER DATABASE {url.database} ALLOW_CONNECTIONS false")
        sessions = "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = %s"
        admin.execute(sessions, [url.database])
        yield
        admin.execute(f"ALTER DATABASE {url.database} ALLOW_CONNECTIONS true")


@contextmanager
def no_room_for_answers(site):
    """The error that each database gives on a full disk. `make drill` fills a real one."""

    def stop_growing(connection, *_):
        connection.execute("PRAGMA max_page_count = 1")

    if not site.database.is_sqlite:
        _execute(site, _REFUSE_ANSWERS)
        yield
        _execute(site, "DROP FUNCTION no_room CASCADE")
        return
    _execute(site, "CREATE TABLE padding (bytes)")
    _execute(site, _PAD_ANSWERS)
    event.listen(site.database.engine, "checkout", stop_growing)
    yield
    event.remove(site.database.engine, "checkout", stop_growing)
    site.database.close()


def _execute(site, statement):
    with site.database.write() as session:
        session.execute(text(statement))
