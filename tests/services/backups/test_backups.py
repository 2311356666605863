import json
import resource
from contextlib import closing
from datetime import UTC, date, datetime
from zipfile import ZipFile

import pytest
from click.testing import CliRunner
from sqlalchemy import delete, text

from courselight.cli import main
from courselight.errors import InputError, LastingError
from courselight.services.backups.moving import move
from courselight.services.backups.restoring import check, restore
from courselight.services.backups.saving import back_up
from courselight.services.lti.tool_keys import signing_key
from courselight.services.site import open_site
from courselight.settings import Settings
from courselight.store.copying import postgresql, sqlite
from courselight.store.copying.whole import snapshot
from courselight.store.database import Database
from courselight.store.migrate import changing_schema, revisions, upgrade
from courselight.store.tables.activity import Assessment, Source
from courselight.store.tables.courses import Course, Person
from courselight.store.tables.images import Image
from courselight.store.tables.practice_settings import ExamDate
from tests.support.databases import stored_rows
from tests.support.factories import enrol, make_course, stored
from tests.support.jobs import queue_job
from tests.support.site import sqlite_only

OTHER_SECRET = "another secret, of more than 32 characters"
TEXTS = ["\ufeffa", "", " ", None, "\\.", "\\N", "NULL", '"', ",", "a\r", "\r\n", "\n\\.\n", "#🙂"]
NUMBERS = [0.1 + 0.2, 5e-324, 1.7976931348623157e308, float("inf"), float("-inf"), 1e22, None]


@pytest.fixture
def file(tmp_path):
    return tmp_path / "backup.zip"


@pytest.fixture
def elsewhere(tmp_path):
    return Settings(data_dir=tmp_path / "elsewhere")


def run(*arguments, **environment):
    return CliRunner().invoke(main, list(map(str, arguments)), env=environment)


def rewrite_manifest(file, **changes):
    with ZipFile(file) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members["courselight.json"] = json.dumps(json.loads(members["courselight.json"]) | changes)
    with ZipFile(file, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def test_awkward_values_and_spent_ids_pass_between_the_databases(
    site, file, new_database, monkeypatch
):
    monkeypatch.setattr(sqlite, "BLOCK_BYTES", 300)
    monkeypatch.setattr(postgresql, "BLOCK_BYTES", 300)
    course = make_course(
        site, link_titles=["é", "\\", "\0"], ends_at=datetime.max.replace(tzinfo=UTC)
    )
    source = stored(site, Source(course_id=course.id, kind="\ufeff", settings={"n": 2**70}))
    with site.database.write() as session:
        for number, title in enumerate(TEXTS):
            values = {"title": title, "weight": NUMBERS[number % len(NUMBERS)]}
            key = {"course_id": course.id, "assessment": str(number), "source_id": source.id}
            session.add(
                Assessment(**key, **values, due_at=site.now().replace(microsecond=number * 1000))
            )
        for data in (b"", b"\\x", bytes(range(256))):
            size = {"media_type": "", "width": -1, "height": 2**31 - 1}
            session.add(Image(course_id=course.id, name=data.hex(), data=data, **size))
        session.add(ExamDate(course_id=course.id, title="", day=date(1, 1, 1)))
    gone = enrol(site, course).person_id
    with site.database.write() as session:
        session.execute(delete(Person))
    other = new_database("postgresql" if site.database.is_sqlite else "sqlite")
    settings = site.settings.model_copy(update={"database_url": other})

    manifest = back_up(site.settings, file)
    restore(settings, file)

    assert len(manifest.blocks["assessments"]) > 1
    assert stored_rows(other) == stored_rows(site.settings.database)
    restored = open_site(settings)
    with closing(restored.database):
        assert enrol(restored, course).person_id == gone + 1
        assert make_course(restored).id == course.id + 1
        with restored.database.write() as session:
            session.execute(delete(Course))
    assert not stored_rows(other)["images"]  # the keys are back, and cascade


def test_a_snapshot_holds_up_no_writer_and_sees_none(site):
    course = make_course(site)
    with snapshot(site.database) as contents:
        tables = [next(contents.blocks).table]
        enrol(site, course)
        with site.database.write() as session:
            session.execute(delete(Course))
        tables += [block.table for block in contents.blocks]
    assert {"platforms", "deployments", "courses"} <= set(tables)
    assert "people" not in tables


@sqlite_only
def test_the_default_installation_keeps_its_keys_on_a_new_machine(site, file, elsewhere):
    key = signing_key(site)

    saved = run("backup", file, "--data-dir", site.settings.data_dir)
    checked = run("restore", "--check", file)
    restored = run("restore", file, "--data-dir", elsewhere.data_dir)

    assert "and the secret" in saved.output
    assert "is whole" in checked.output
    assert restored.output.startswith("Restored ")
    for private in (file, elsewhere.data_dir / "secret"):
        assert private.stat().st_mode & 0o777 == 0o600
    new = open_site(elsewhere)
    with closing(new.database):
        assert signing_key(new).pem == key.pem


@sqlite_only
def test_a_secret_from_the_environment_stays_out_and_must_be_given_again(site, file, elsewhere):
    signing_key(site)
    secret = (site.settings.data_dir / "secret").read_text()
    saved = run("backup", file, "--data-dir", site.settings.data_dir, COURSELIGHT_SECRET=secret)
    assert "not the secret" in saved.output
    assert secret.encode() not in file.read_bytes()

    with pytest.raises(InputError, match="does not hold the secret"):
        restore(elsewhere, file)
    with pytest.raises(InputError, match="another secret than COURSELIGHT_SECRET"):
        restore(Settings(data_dir=elsewhere.data_dir, secret=OTHER_SECRET), file)
    assert not elsewhere.data_dir.exists()
    restore(Settings(data_dir=elsewhere.data_dir, secret=secret), file)
    assert not (elsewhere.data_dir / "secret").exists()


@sqlite_only
def test_a_secret_that_is_there_is_never_replaced(site, file, elsewhere):
    back_up(site.settings, file)
    elsewhere.data_dir.mkdir()
    (elsewhere.data_dir / "secret").write_text(OTHER_SECRET)
    with pytest.raises(InputError, match="Restore into a new data folder"):
        restore(elsewhere, file)
    assert (elsewhere.data_dir / "secret").read_text() == OTHER_SECRET


@sqlite_only
def test_a_backup_that_fails_leaves_the_last_one_and_nothing_else(site, tmp_path, elsewhere):
    open_site(site.settings).database.close()
    signing_key(site)
    folder = tmp_path / "backups"
    folder.mkdir()
    file = folder / "backup.zip"
    back_up(site.settings, file)
    last = file.read_bytes()

    with pytest.raises(InputError, match="written with another secret"):
        back_up(Settings(data_dir=tmp_path, secret=OTHER_SECRET), file)
    with pytest.raises(InputError, match="no database at"):
        back_up(elsewhere, file)
    with pytest.raises(InputError, match="is not a backup"):
        back_up(site.settings, tmp_path / "courselight.db")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(last) // 2, limits[1]))
    try:
        with pytest.raises(InputError, match=r"Cannot write .*: File too large"):
            back_up(site.settings, file)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    assert [(each, each.read_bytes()) for each in folder.iterdir()] == [(file, last)]
    assert not elsewhere.data_dir.exists()


def test_a_database_takes_a_backup_only_while_it_holds_no_data(site, file):
    course = make_course(site)
    back_up(site.settings, file)
    with pytest.raises(InputError, match="already holds data"):
        restore(site.settings, file)

    with site.database.write() as session:
        session.execute(text("DELETE FROM platforms"))
    queue_job(site, "tidy_up")  # as after a first start
    restore(site.settings, file)

    now = stored_rows(site.settings.database)
    assert ([row["title"] for row in now["courses"]], now["jobs"]) == ([course.title], [])


def test_damage_in_the_last_rows_stores_nothing(site, file, elsewhere, new_database):
    enrol(site, make_course(site))
    back_up(site.settings, file)
    whole = bytearray(file.read_bytes())
    whole[whole.rindex(b"PAR1") - 20] ^= 1
    file.write_bytes(whole)
    url = new_database(site.database.engine.name)

    with pytest.raises(InputError, match="damaged"):
        restore(Settings(data_dir=elsewhere.data_dir, database_url=url), file)

    assert stored_rows(url) == {}
    assert not list(elsewhere.data_dir.iterdir())


@sqlite_only
def test_a_file_that_is_cut_or_changed_anywhere_is_refused_or_still_the_same(site, file):
    make_course(site)
    manifest, whole = back_up(site.settings, file), file.read_bytes()
    for end in [*range(0, len(whole), 499), len(whole) - 1]:
        file.write_bytes(whole[:end])
        with pytest.raises(InputError, match="cut short"):
            check(file)
    refused = 0
    for place in [*range(0, len(whole), 199), *range(len(whole) - 100, len(whole))]:
        file.write_bytes(whole[:place] + bytes([whole[place] ^ 0x81]) + whole[place + 1 :])
        try:
            assert check(file) == manifest
        except InputError:
            refused += 1
    assert refused > len(whole) // 199


@sqlite_only
@pytest.mark.parametrize("newer", [{"revision": "9999"}, {"format": 2, "blocks": None}])
def test_a_backup_from_a_newer_version_is_refused(site, file, elsewhere, newer):
    back_up(site.settings, file)
    rewrite_manifest(file, version="9.1", **newer)
    with pytest.raises(InputError, match=r"newer version of Courselight. Install 9\.1"):
        restore(elsewhere, file)


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_an_older_database_is_backed_up_as_it_is_and_migrated_when_restored(
    kind, new_database, file, tmp_path
):
    old, new = (
        Settings(data_dir=tmp_path, secret=OTHER_SECRET, database_url=new_database(kind))
        for _ in range(2)
    )
    with closing(Database(old.database)) as database, changing_schema(database) as connection:
        upgrade(connection, "0003")
        connection.execute(text("INSERT INTO disabled_features VALUES ('styles')"))
        connection.execute(text("CREATE TABLE not_ours AS SELECT 1 AS one"))

    back_up(old, file)
    restore(new, file)

    assert stored_rows(old.database)["alembic_version"] == [{"version_num": "0003"}]
    restored = stored_rows(new.database)
    assert restored["alembic_version"] == [{"version_num": revisions()[-1]}]
    assert restored["disabled_features"] == [{"feature": "styles"}]


def test_a_move_is_refused_while_the_service_runs(site, new_database):
    make_course(site)
    url = new_database("sqlite")
    with pytest.raises(InputError, match="Stop every part"):
        move(site.settings, url)
    site.database.close()
    moved = run(
        "move",
        url,
        "--data-dir",
        site.settings.data_dir,
        COURSELIGHT_DATABASE_URL=site.settings.database,
    )
    assert moved.output.startswith("Copied ")
    assert len(stored_rows(url)["courses"]) == 1


@sqlite_only
def test_a_value_that_postgresql_cannot_hold_is_named_and_nothing_moves(site, new_database):
    stored(
        site,
        Image(
            course_id=make_course(site).id, name="", media_type="", width=2**40, height=1, data=b""
        ),
    )
    site.database.close()
    url = new_database("postgresql")
    with pytest.raises(LastingError, match=r"a row of images was refused.*out of range"):
        move(site.settings, url)
    assert stored_rows(url) == {}
