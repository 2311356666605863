"""Each field of each form that the tour finds, given what it did not ask for."""

import re
import socket
from contextlib import contextmanager, nullcontext
from urllib.parse import urljoin, urlsplit

import pytest
from bs4 import BeautifulSoup
from markupsafe import escape

from courselight.text import cleaned
from tests.support.tour.awkward import TAG, awkward
from tests.support.tour.submitting import TYPED, fields_of

AWKWARD, LONG, HUGE = awkward("Typed"), "long " * 12_000 + "text", "9" * 30
ODD_VALUES = {
    "text": ["", AWKWARD, LONG],
    "url": [AWKWARD, f"https://[{AWKWARD}", f"https://lms.example/{LONG}"],
    "number": ["", "nan", "-1", str(2**31), HUGE],
    "date": ["", "0001-01-01", "9999-12-31", "20311-01-01"],
    "datetime-local": ["0001-01-01T00:00", "9999-12-31T23:59", "20311-01-01T00:00"],
    "time": ["25:00"],
    "row": [AWKWARD, HUGE],
    "choice": [AWKWARD],
}
FITTING = {"number": "1", "url": "https://lms.example/", "password": "a long enough password"}
SAME_FORM = {
    "questions.create": "questions.change",
    "quizzes.new": "quizzes.edit",
    "platforms.add_by_hand": "platforms.edit",
}

# PostgreSQL refuses every value that SQLite does, and more.
pytestmark = pytest.mark.parametrize("awkward_tour", ["postgresql"], indirect=True)


@pytest.fixture
def tour(awkward_tour, monkeypatch):
    monkeypatch.setattr(awkward_tour.app, "testing", False)  # so that a failure is a 500
    return awkward_tour


@pytest.fixture(autouse=True)
def _only_the_tours_servers(tour, monkeypatch):
    """Some forms try the address that they are given."""
    servers = (tour.cast.lms.url, tour.cast.canvas.url, tour.cast.moodle.url)
    own, look_up = {(url.hostname, url.port) for url in map(urlsplit, servers)}, socket.getaddrinfo

    def only_own(host, port, *options, **named):
        if (host, port) not in own:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return look_up(host, port, *options, **named)

    monkeypatch.setattr(socket, "getaddrinfo", only_own)


@contextmanager
def undone(database):
    """So that each submission meets the site as the tour left it."""
    engine = database.engine
    with engine.connect() as connection:
        connection.begin()
        connection.begin_nested()  # sessions then join it by savepoints of their own
        connection.connect = database.read_prepared = lambda: nullcontext(connection)
        database.engine = connection
        try:
            yield
        finally:
            database.engine = engine
            del database.read_prepared


def forms_of(tour):
    """Each with its client, address and endpoint, and its fields that no earlier one had."""
    routes, met = tour.app.url_map.bind("localhost"), set()
    for stop in filter(lambda stop: stop.is_page, tour.stops):
        for html in re.findall(r"(?s)<form\b.*?</form>", stop.body.decode()):
            if (shape := (stop.endpoint, *re.findall(r' (?:name|action)="(.*?)"', html))) in met:
                continue
            met.add(shape)
            form = BeautifulSoup(html, "html.parser").form
            url, method = urljoin(stop.url, form.get("action", "")), form.get("method", "get")
            if not url.startswith("/"):
                continue
            endpoint, _ = routes.match(urlsplit(url).path, method.upper())
            family = SAME_FORM.get(endpoint, endpoint)
            new = []
            for control in form.select("[name]:not([name=csrf_token], [type=file])"):
                if (key := (family, re.sub(r"[0-9a-f]{16}|\d+", "", control["name"]))) not in met:
                    met.add(key)
                    new.append(control)
            if new:
                yield tour.clients[stop.role], method, url, endpoint, form, new


def filled_in(form, today):
    fields = fields_of(form)
    for control in form.select("[required][name]:not([type=file])"):
        if not fields.get(control["name"]):
            kind = control.get("type")
            fitting = FITTING | {"date": today, "radio": control.get("value")}
            options = [one["value"] for one in control.select("option[value]") if one["value"]]
            fields[control["name"]] = options[0] if options else fitting.get(kind, "words")
    return fields


def kind_of(control):
    if control.css.match(f"{TYPED}, [type=password]"):
        return "number" if control.get("inputmode") in ("decimal", "numeric") else "text"
    if control.get("type") != "number" and (control.option or control).get("value", "").isdecimal():
        return "row"
    return control["type"] if control.get("type") in ODD_VALUES else "choice"


def fault_in(reply, control, fields, form):
    page = reply.text
    if reply.status_code >= 500:
        return f"status {reply.status_code}"
    if TAG in page:
        return "not shown as text"
    if reply.status_code < 400:
        return None
    if not re.search('role="alert"|class="field-error"|class="empty-state"', page):
        return "refused without a message"
    if re.search("(Input|String) should|Field required", page):
        return "refused in a programmer's words"
    if kind_of(control) in ("choice", "row") or fields[control["name"]] == "nan":
        return None  # no browser sends that
    for typed in form.select(f"{TYPED}, [type=url], [type=number], [type=date]"):
        if escape(fields.get(typed["name"], "")[1:20]) not in page:
            return f"lost {typed['name']}"
    return None


def test_no_value_breaks_a_form_or_loses_what_was_typed(tour):
    faults, sent, today = [], 0, str(tour.site.now().date())
    for client, method, url, endpoint, form, controls in forms_of(tour):
        usual = filled_in(form, today)
        for control in controls:
            for value in ODD_VALUES[kind_of(control)]:
                fields = usual.copy()
                # A browser puts no NUL in a URL, and any such request is refused.
                fields[control["name"]] = value if method == "post" else cleaned(value)
                where = {"data" if method == "post" else "query_string": fields}
                address = url if method == "post" else urlsplit(url).path
                with undone(tour.site.database):
                    reply = client.open(address, method=method, follow_redirects=True, **where)
                sent += 1
                if fault := fault_in(reply, control, fields, form):
                    faults.append(f"{endpoint}: {control['name']}={value[:12]!r}: {fault}")
    assert sent > 400
    assert not faults, "\n".join(faults)
