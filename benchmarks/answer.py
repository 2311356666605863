"""Answer and get the next question over HTTP, beside a bare Flask endpoint that commits one row.

The clients run on the same machine as the server, and take their share of its cores.
"""

import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from http.client import HTTPConnection
from statistics import quantiles

import click
from flask import Flask, request
from sqlalchemy import func, select, text

from benchmarks.answer_history import PAST_ANSWERS, QUESTIONS, STUDENTS, make_class
from benchmarks.servers import serving_peer, serving_tool
from courselight.practice.planning import SESSION_LENGTH
from courselight.services.site import Site, open_site
from courselight.settings import Settings, load_settings
from courselight.store.database import Database
from courselight.store.tables.courses import Membership
from courselight.store.tables.practice import Answer
from courselight.web import cookies
from tests.support.clients import session_token
from tests.support.servers import free_port, postgres_server

CONNECTIONS = 16
STEADY_RATE = 100  # a second
STEADY_ANSWERS = 1_200

Action = Callable[[], object]


def bare_application() -> Flask:
    app, database = Flask(__name__), Database(load_settings().database)
    one_row = text("INSERT INTO bare VALUES (:choice)")

    @app.post("/<path:_anything>")
    def commit(_anything: str) -> str:
        row = {"choice": int(request.form["choice"])}
        with database.write() as session:
            session.execute(one_row, row)
        return "stored"

    return app


class Server:
    """Each thread keeps one connection open, as a proxy would."""

    def __init__(self, port: int) -> None:
        self._port, self._own = port, threading.local()

    def send(self, method: str, path: str, headers: dict[str, str], body: str = "") -> str | None:
        """Returns where the reply redirects to."""
        if not hasattr(self._own, "connection"):
            self._own.connection = HTTPConnection("127.0.0.1", self._port)
        self._own.connection.request(method, path, body.encode(), headers)
        reply = self._own.connection.getresponse()
        content = reply.read()
        if reply.status >= 400:
            raise RuntimeError(f"{method} {path}: {reply.status} {content[:200]!r}")
        return reply.getheader("Location")


class Student:
    """Sends what the page and its script send."""

    def __init__(self, site: Site, membership: Membership) -> None:
        token = session_token(site, membership)
        self._home = self._session = f"/courses/{membership.course_id}/practice/"
        self._csrf = f"csrf_token={site.vault.key_for(f'forms of {token}').hex()}"
        self._headers = {
            "Cookie": f"{cookies.SESSION}={token}",
            "Content-Type": "application/x-www-form-urlencoded",
            "Accept": "application/json",
        }

    def open_home(self, server: Server) -> None:
        server.send("GET", self._home, self._headers)

    def start(self, server: Server) -> None:
        self._session = server.send("POST", f"{self._home}sessions", self._headers, self._csrf)
        server.send("GET", self._session, self._headers)

    def answer(self, server: Server, position: int) -> None:
        server.send("POST", f"{self._session}/{position}", self._headers, f"{self._csrf}&choice=0")

    def visit(self, server: Server) -> None:
        """Home page, start, every answer, summary."""
        self.open_home(server)
        self.start(server)
        for position in range(1, SESSION_LENGTH + 1):
            self.answer(server, position)
        server.send("GET", self._session, self._headers)


def waits(actions: Sequence[Action], rate: float) -> str:
    """Timed from when each was due to be sent, so that a stall counts against all it delays."""
    begin = time.perf_counter() + 0.1

    def timed(number: int) -> float:
        due = begin + number / rate
        time.sleep(max(0, due - time.perf_counter()))
        actions[number]()
        return 1000 * (time.perf_counter() - due)

    with ThreadPoolExecutor(CONNECTIONS) as pool:
        cuts = quantiles(pool.map(timed, range(len(actions))), n=100)
    return f"median {cuts[49]:.1f} ms, p95 {cuts[94]:.1f} ms"


def peak(actions: Sequence[Action]) -> float:
    begin = time.perf_counter()
    with ThreadPoolExecutor(CONNECTIONS) as pool:
        list(pool.map(lambda action: action(), actions))
    return len(actions) / (time.perf_counter() - begin)


def compare(site: Site, students: list[Student], tool: Server, bare: Server) -> None:
    def report(what: str, figure: str) -> None:
        click.echo(f"{what:<44}{figure}")

    def each(action: Callable[[Student, Server], None]) -> list[Action]:
        return [partial(action, student, tool) for student in students]

    def answers(server: Server) -> list[Action]:
        positions = range(1, SESSION_LENGTH + 1)
        return [partial(s.answer, server, position) for position in positions for s in students]

    report("Home page, 40 a second", waits(each(Student.open_home), 40))
    report("Start and first question, 40 a second", waits(each(Student.start), 40))
    peaks = []
    for name, server in (("Answer and next question", tool), ("Bare endpoint", bare)):
        actions = answers(server)
        report(f"{name}, {STEADY_RATE} a second", waits(actions[:STEADY_ANSWERS], STEADY_RATE))
        peaks.append(peak(actions[STEADY_ANSWERS:]))
        report(f"{name}, peak", f"{peaks[-1]:.0f} a second")
    report("Answers' peak over the bare endpoint's", f"{peaks[0] / peaks[1]:.2f}")
    visits = peak(each(Student.visit))
    report("Whole visits, peak", f"{visits * SESSION_LENGTH:.0f} answers a second")

    with site.database.read() as session:
        logged = session.scalar(select(func.count(Answer.id))) - PAST_ANSWERS
    if logged != 2 * STUDENTS * SESSION_LENGTH:
        raise click.ClickException(f"Not every answer was logged once: the log grew by {logged}")


@click.command()
@click.option("--postgresql", is_flag=True, help="Use a temporary PostgreSQL instead of SQLite.")
def main(postgresql: bool) -> None:
    click.echo(f"Simulated: {STUDENTS} students, {QUESTIONS} questions, {PAST_ANSWERS} answers")
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        url = (
            f"{stack.enter_context(postgres_server(durable=True))}/postgres" if postgresql else None
        )
        settings = Settings(data_dir=folder, database_url=url, broker_url=None, port=free_port())
        site = open_site(settings)
        stack.callback(site.database.close)
        students = [Student(site, membership) for membership in make_class(site)]
        with site.database.write() as session:
            session.execute(text("CREATE TABLE bare (value INTEGER)"))

        tool = stack.enter_context(serving_tool(settings))
        bare = stack.enter_context(serving_peer(settings, "benchmarks.answer:bare_application"))
        compare(site, students, Server(tool), Server(bare))


if __name__ == "__main__":
    main()
