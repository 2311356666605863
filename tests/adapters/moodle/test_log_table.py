import re
from contextlib import closing
from datetime import timedelta
from urllib.parse import urlsplit
from uuid import uuid4

import polars as pl
import pytest
import sqlalchemy as sql

from courselight.adapters.moodle import log_table
from courselight.adapters.moodle.log_readers import (
    COLUMNS,
    GRANTS,
    PluginReader,
    SqlAccount,
    SqlReader,
)
from courselight.adapters.moodle.log_table import LogTableAdapter
from courselight.adapters.moodle.web_services.client import Client
from courselight.adapters.moodle.web_services.needs import Function
from courselight.errors import LastingError, PassingError
from courselight.records.periods import Period
from courselight.records.streams import Stream
from tests.adapters.contract import AdapterContract, Subject
from tests.support import moodle as fake
from tests.support.mariadb import mariadb_server
from tests.support.moodle import CLICKS, COURSE, NOW, START, TOKEN, WINDOW, day, log_row
from tests.support.servers import free_port


@pytest.fixture(autouse=True)
def _small_pages(monkeypatch):
    monkeypatch.setattr(log_table, "ROWS_A_PAGE", 5)


def subject_of(reader, add, break_down, secret):
    return Subject(
        open=lambda: LogTableAdapter(reader(), START, {fake.OUR_LINK}),
        window=WINDOW,
        clicks=dict(CLICKS),
        break_down=break_down,
        click=lambda learner, at: add(log_row(900, int(learner), int(at.timestamp()))),
        secrets=[secret],
    )


class TestPlugin(AdapterContract):
    @pytest.fixture
    def moodle(self, serve):
        moodle = fake.served(serve)
        moodle.functions.add(Function.LOG)
        return moodle

    @pytest.fixture
    def subject(self, moodle):
        def reader():
            return PluginReader(Client(moodle.url, TOKEN), COURSE)

        return subject_of(reader, moodle.log.append, lambda: setattr(moodle, "token", "x"), TOKEN)

    def test_a_sync_with_nothing_new_makes_one_call(self, moodle, synced):
        synced.sync()
        moodle.calls.clear()
        synced.sync()
        assert moodle.calls.total() == 1

    def test_a_row_written_late_is_not_missed(self, moodle, synced):
        synced.sync()
        moodle.log.append(log_row(901, 5, day(42) - 600))
        assert synced.sync()["clicks"]["5"] == CLICKS["5"] + 1

    def test_a_log_that_stopped_is_unknown_time_and_is_caught_up(self, moodle, synced, clock):
        clock.advance(days=5)
        synced.sync()
        assert synced.freshness().activity_until == NOW
        assert "log ends on 2026-10-19" in synced.freshness().sources[0].gaps[0]
        moodle.log += [log_row(901, 5, day(43)), log_row(902, 6, day(47))]
        assert synced.sync()["clicks"] == {"5": 5, "6": 5, "7": 5}
        assert not synced.freshness().sources[0].gaps

    def test_weeks_that_moodle_has_purged_are_unknown_not_idle(self, moodle, synced):
        moodle.log[:] = [row for row in moodle.log if row["timecreated"] >= day(9)]
        for _ in range(2):
            synced.sync()
            assert synced.freshness().activity_from == START + timedelta(days=9)
            assert "nothing from before 2026-09-16" in synced.freshness().sources[0].gaps[0]

    def test_an_empty_log_claims_no_time(self, moodle, subject):
        moodle.log.clear()
        [page] = subject.pages(Stream.EVENTS)
        assert (page.covers, page.cursor) == (None, None)
        assert "switched off" in page.gap

    def test_a_window_in_the_future_moves_no_cursor_past_the_log(self, subject):
        with closing(subject.open()) as adapter:
            *_, last = adapter.events(None, Period(START, NOW + timedelta(days=30)))
        assert last.cursor["time"] <= day(42)


class Database:
    """Moodle's log table under an odd prefix, and an account with only the documented grants."""

    def __init__(self, engine, port):
        on_postgres = engine == "postgresql"
        database = "postgres" if on_postgres else "moodle"
        name = f"m{uuid4().hex[:12]}"
        self.account = SqlAccount(
            engine=engine, host="127.0.0.1", port=port, database=database, user=name,
            password="p@ss/w:rd%", prefix=f"{name}_",
        )  # fmt: skip
        owner = "postgresql+psycopg://tests" if on_postgres else "mysql+pymysql://root"
        self._url = f"{owner}@127.0.0.1:{port}/"
        self.user = name if on_postgres else f"{name}@localhost"
        identified = "PASSWORD" if on_postgres else "IDENTIFIED BY"
        if not on_postgres:
            self.run(sql.text(f"CREATE DATABASE IF NOT EXISTS {database}"), "")
        self.run(sql.text(f"CREATE USER {self.user} {identified} 'p@ss/w\\:rd%'"))
        texts = ("origin", "eventname", "ip")
        columns = (
            sql.Column(c, sql.Text if c in texts else sql.BigInteger) for c in fake.LOG_COLUMNS
        )
        self.table = sql.Table(f"{name}_logstore_standard_log", sql.MetaData(), *columns)
        self.run(sql.schema.CreateTable(self.table))
        self.add(*fake.known_log())
        self.run(sql.text(f"CREATE TABLE {name}_lti (id bigint, name text)"))
        self.run(sql.text(f"INSERT INTO {name}_lti VALUES (1, '{fake.OUR_LINK}'), (2, 'Lab')"))
        self._privileges("GRANT", "TO")

    def _privileges(self, verb, word):
        for table, columns in GRANTS.items():
            what = f"SELECT ({', '.join(columns)}) ON {self.account.prefix}{table}"
            self.run(sql.text(f"{verb} {what} {word} {self.user}"))

    def run(self, statement, database=None):
        url = self._url + (self.account.database if database is None else database)
        engine = sql.create_engine(url, isolation_level="AUTOCOMMIT", poolclass=sql.NullPool)
        with engine.connect() as connection:
            connection.execute(statement)

    def add(self, *rows):
        self.run(self.table.insert().values(rows))

    def revoke(self):
        self._privileges("REVOKE", "FROM")

    def read(self, **changes):
        with closing(SqlReader(self.account.model_copy(update=changes), COURSE)) as reader:
            return reader.read(0, 0, 100)


@pytest.fixture(scope="module", params=["postgresql", "mariadb"])
def server(request):
    if request.param == "postgresql":
        yield request.param, urlsplit(request.getfixturevalue("postgres")).port
    else:
        with mariadb_server() as port:
            yield request.param, port


class TestSql(AdapterContract):
    @pytest.fixture
    def database(self, server):
        return Database(*server)

    @pytest.fixture
    def subject(self, database):
        def reader():
            return SqlReader(database.account, COURSE)

        return subject_of(reader, database.add, database.revoke, database.account.password)

    def test_each_wrong_setting_is_named(self, database):
        for changes, error, words in [
            ({"prefix": "mdl_"}, LastingError, "Check the prefix"),
            ({"user": "nobody_here"}, LastingError, "refuses the user"),
            ({"database": "other"}, LastingError, "refuses the user"),
            ({"tls": True}, LastingError, "no encryption"),
            ({"port": free_port()}, PassingError, "could not be reached"),
        ]:
            with pytest.raises(error, match=words):
                database.read(**changes)


def test_real_log_rows_become_clicks_on_the_modules_that_moodle_lists(shared, serve):
    folder, moodle = shared / "samples/moodle/db", fake.served(serve)
    moodle.functions.add(Function.LOG)
    moodle.log = pl.read_csv(
        folder / "logstore_standard_log.course2.csv", infer_schema_length=None
    ).to_dicts()
    reader = PluginReader(Client(moodle.url, TOKEN), COURSE)
    with closing(LogTableAdapter(reader, None)) as adapter:
        events = pl.concat(page.rows for page in adapter.events(None, WINDOW))
    modules = pl.read_csv(folder / "course_modules.course2.csv", infer_schema=False)
    seen = events.drop_nulls("item").select("item", pl.col("kind").str.replace(":.*", ""))
    assert events["id"].is_unique().all()
    assert len(set(seen.rows())) > 8
    assert set(seen.rows()) <= set(modules.select("cmid", "modname").rows())


class TestThePluginsSource:
    @pytest.fixture
    def read(self, pytestconfig):
        return lambda path: (pytestconfig.rootpath / "moodle-plugin" / path).read_text()

    def test_its_service_lists_exactly_the_functions_that_we_call(self, read, pytestconfig):
        listed = re.findall(r"^ {12}'(\w+)',$", read("db/services.php"), re.MULTILINE)
        adapters = (pytestconfig.rootpath / "courselight/adapters/moodle").rglob("*.py")
        code = "".join(file.read_text() for file in adapters if file.name != "needs.py")
        called = {Function[name] for name in re.findall(r"Function\.([A-Z_\d]+)", code)}
        assert sorted(listed) == sorted(called) == sorted(Function)

    def test_it_gives_the_columns_that_sql_reads(self, read):
        assert f"COLUMNS = '{', '.join(COLUMNS)}';" in read("classes/external/get_log.php")
