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
from courselight.adapters.moodle.web_services.course import MoodleCourse
from courselight.adapters.moodle.web_services.needs import Function
from courselight.adapters.moodle.web_services.replies import LogReply
from courselight.errors import CourselightError, LastingError, PassingError
from courselight.i18n import _

COLUMNS = ("id", "timecreated", "userid", "realuserid", "origin", "eventname", "contextinstanceid")
_LOG, _LINKS = "logstore_standard_log", "lti"
# All that a database account must be allowed to select.
GRANTS = {_LOG: (*COLUMNS, "courseid", "anonymous", "objectid"), _LINKS: ("id", "name")}
LINK_OPENED = r"\mod_lti\event\course_module_viewed"

_CONNECT_SECONDS = 10
# PostgreSQL's SQLSTATEs and MariaDB's error numbers.
_NO_TABLE_OR_GRANT = {"42P01", "42501", 1142, 1143, 1146}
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

    def link_titles(self, since: int) -> dict[str, str]:
        """By course module, of at least those external tools that were opened since then."""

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

    def link_titles(self, since: int) -> dict[str, str]:
        links = MoodleCourse(self._client, self._course_id).open_modules("lti")
        return {str(link.id): link.name for link in links}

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


class SqlReader:
    def __init__(self, account: SqlAccount, course_id: str, *, seconds: int = 120) -> None:
        self._account, self._course_id = account, int(course_id)
        self._engine = _engine(account, seconds)
        self._log, self._links = (
            sql.table(account.prefix + name, *map(sql.column, GRANTS[name])).c
            for name in (_LOG, _LINKS)
        )

    def read(self, time: int, after_id: int, most: int) -> LogPart:
        log = self._log
        span = sql.select(sql.func.min(log.timecreated), sql.func.max(log.timecreated))
        [(oldest, newest)] = self._rows(span)
        page = (
            sql.select(*(log[name] for name in COLUMNS))
            .where(self._since(time), (log.timecreated > time) | (log.id > after_id))
            .order_by(log.timecreated, log.id)
            .limit(most)
        )
        return LogPart(self._rows(page), oldest, newest)

    def link_titles(self, since: int) -> dict[str, str]:
        log, links = self._log, self._links
        opened = sql.select(log.contextinstanceid, links.name).where(
            self._since(since), log.eventname == LINK_OPENED, log.objectid == links.id
        )
        return {str(module): title for module, title in self._rows(opened.distinct())}

    def close(self) -> None:
        self._engine.dispose()

    def _since(self, time: int) -> sql.ColumnElement[bool]:
        """Shaped for Moodle's index on these three columns."""
        log = self._log
        return (log.courseid == self._course_id) & (log.anonymous == 0) & (log.timecreated >= time)

    def _rows(self, query: sql.Executable) -> list[tuple[Any, ...]]:
        try:
            with self._engine.connect() as connection:
                return [tuple(row) for row in connection.execute(query)]
        except DBAPIError as error:
            raise _explained(error, self._account) from None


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
    if code in _NO_TABLE_OR_GRANT:
        text = _("The database account cannot read %s. Check the prefix and the account's grants.")
        return LastingError(text % ", ".join(account.prefix + name for name in GRANTS))
    if code in _NO_ENTRY or any(phrase in words for phrase in _NO_ENTRY_WORDS):
        return LastingError(_("Moodle's database refuses the user, password or database name."))
    if account.tls and ("SSL" in words or "certificate" in words):
        return LastingError(_("Moodle's database offers no encryption with a trusted certificate."))
    return PassingError(_("Moodle's database could not be reached, or did not answer in time."))
