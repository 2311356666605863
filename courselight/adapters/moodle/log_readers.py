"""Two ways to the same rows of `logstore_standard_log`. Neither reads an IP address."""

import json
import ssl
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Protocol

import sqlalchemy as sql
from pydantic import BaseModel, Field, StringConstraints
from sqlalchemy.exc import DBAPIError

from courselight.adapters.moodle.web_services.client import Client
from courselight.adapters.moodle.web_services.needs import Function
from courselight.adapters.moodle.web_services.replies import LogReply
from courselight.errors import CourselightError, LastingError, PassingError
from courselight.i18n import _

COLUMNS = ("id", "timecreated", "userid", "realuserid", "origin", "eventname", "contextinstanceid")
GRANTED_COLUMNS = (*COLUMNS, "courseid", "anonymous")

_CONNECT_SECONDS = 10
# PostgreSQL's SQLSTATEs and MariaDB's error numbers.
_NO_TABLE = {"42P01", 1146}
_NO_GRANT = {"42501", 1142, 1143}
_NO_ENTRY = {1044, 1045, 1049, 1130, 1698}
# psycopg gives no code for a failure to connect.
_NO_ENTRY_WORDS = ("authentication failed", "does not exist", "pg_hba.conf", "permission denied")


@dataclass(frozen=True)
class LogPart:
    rows: Sequence[Sequence[Any]]  # of `COLUMNS`
    oldest: int | None  # the times of the whole site's first and last rows
    newest: int | None


class LogReader(Protocol):
    def read(self, time: int, after_id: int, most: int) -> LogPart:
        """The course's rows that follow this time and id, in that order. None is anonymous."""

    def close(self) -> None: ...


class PluginReader:
    def __init__(self, client: Client, course_id: str) -> None:
        self._client, self._course_id = client, course_id

    def read(self, time: int, after_id: int, most: int) -> LogPart:
        reply = self._client.call(
            Function.LOG,
            LogReply,
            courseid=self._course_id,
            since=time,
            afterid=after_id,
            limit=most,
        )
        return LogPart(json.loads(reply.rows), reply.oldest, reply.newest)

    def close(self) -> None:
        self._client.close()


_Typed = Annotated[str, StringConstraints(strip_whitespace=True, max_length=255)]


class SqlAccount(BaseModel):
    engine: Literal["postgresql", "mariadb"] = Field(title="Database server")
    host: _Typed = Field(title="Host", pattern=r"^[\w.:-]+$")
    port: int | None = Field(None, title="Port", ge=1, le=65535)
    database: _Typed = Field(title="Database")
    user: _Typed = Field(title="User")
    password: str = Field("", repr=False)
    prefix: _Typed = Field("", title="Table prefix", pattern=r"^\w*$")
    tls: bool = False

    @property
    def table(self) -> str:
        return f"{self.prefix}logstore_standard_log"


class SqlReader:
    def __init__(self, account: SqlAccount, course_id: str, *, seconds: int = 120) -> None:
        self._account, self._course_id = account, int(course_id)
        self._log = sql.table(account.table, *map(sql.column, GRANTED_COLUMNS)).c
        self._engine = _engine(account, seconds)

    def read(self, time: int, after_id: int, most: int) -> LogPart:
        log = self._log
        # Shaped for Moodle's index on course, anonymous and time.
        rows = (
            sql.select(*(log[name] for name in COLUMNS))
            .where(log.courseid == self._course_id, log.anonymous == 0, log.timecreated >= time)
            .where((log.timecreated > time) | (log.id > after_id))
            .order_by(log.timecreated, log.id)
            .limit(most)
        )
        span = sql.select(sql.func.min(log.timecreated), sql.func.max(log.timecreated))
        try:
            with self._engine.connect() as connection:
                oldest, newest = connection.execute(span).one()
                return LogPart([tuple(row) for row in connection.execute(rows)], oldest, newest)
        except DBAPIError as error:
            raise _explained(error, self._account) from None

    def close(self) -> None:
        self._engine.dispose()


def _engine(account: SqlAccount, seconds: int) -> sql.Engine:
    """Read-only whatever the account may do."""
    settings: dict[str, object] = {"connect_timeout": _CONNECT_SECONDS}
    if account.engine == "postgresql":
        driver = "postgresql+psycopg"
        verified = ssl.get_default_verify_paths().cafile or "system"
        settings |= {"sslmode": "verify-full", "sslrootcert": verified} if account.tls else {}
        settings["prepare_threshold"] = None  # which connection poolers do not carry
    else:
        driver = "mysql+pymysql"
        settings |= {"ssl": ssl.create_default_context()} if account.tls else {}
        settings["read_timeout"] = seconds
    url = sql.URL.create(
        driver, account.user, account.password, account.host, account.port, account.database
    )
    engine = sql.create_engine(url, connect_args=settings)

    @sql.event.listens_for(engine, "begin")
    def restrain(connection: sql.Connection) -> None:
        connection.exec_driver_sql("SET TRANSACTION READ ONLY")
        if account.engine == "postgresql":
            connection.exec_driver_sql(f"SET LOCAL statement_timeout = {seconds * 1000}")

    return engine


def _explained(error: DBAPIError, account: SqlAccount) -> CourselightError:
    """Instructors read these, so they name neither host nor account."""
    cause, words = error.orig, str(error.orig)
    number = next(iter(cause.args if cause else ()), None)
    code = getattr(cause, "sqlstate", None) if account.engine == "postgresql" else number
    if code in _NO_TABLE:
        return LastingError(
            _("Moodle's database has no table %s. Check the prefix.") % account.table
        )
    if code in _NO_GRANT:
        text = _("The database account may not read %s. Check the prefix and the account's grant.")
        return LastingError(text % account.table)
    if code in _NO_ENTRY or any(phrase in words for phrase in _NO_ENTRY_WORDS):
        return LastingError(_("Moodle's database refuses the user, password or database name."))
    if account.tls and ("SSL" in words or "certificate" in words):
        return LastingError(_("Moodle's database offers no encryption with a trusted certificate."))
    return PassingError(_("Moodle's database could not be reached, or did not answer in time."))
