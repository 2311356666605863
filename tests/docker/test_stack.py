"""The Compose file's commands and settings, run as plain processes that share no folder.

Only addresses change: each service gets a port on loopback. PostgreSQL is the tests' own.
"""

import json
import os
import re
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack
from uuid import uuid4

import psycopg
import pytest
import requests

from courselight.services.site import open_site
from courselight.settings import Settings
from courselight.store.tables.courses import Membership
from tests.support.factories import rows
from tests.support.jobs import stored_jobs
from tests.support.lms import LEARNER, Lms, teacher
from tests.support.servers import free_port, running, wait_until

WEBS = ("web-1", "web-2")


class Stack:
    def __init__(self, services, addresses, folder, processes):
        self.services, self._addresses = services, addresses
        self._folder, self._processes = folder, processes
        self._homes = {}  # the latest of each service

    def environment(self, name):
        given = {k: v for k, v in self.services[name]["environment"].items() if v is not None}
        for inside, port in self._addresses.items():
            given = {k: v.replace(inside, f"127.0.0.1:{port}") for k, v in given.items()}
        if name in WEBS:
            given["COURSELIGHT_PORT"] = str(self._addresses[f"{name}:8000"])
        outer = {"PATH": f"{sys.prefix}/bin{os.pathsep}{os.environ['PATH']}"}
        return given | outer | {"PYTHONPATH": os.environ.get("PYTHONPATH", "")}

    def options(self, name):
        """A new, empty folder each time."""
        (home := self._folder / f"{name}-{uuid4().hex}").mkdir()
        self._homes[name] = home
        return {"cwd": home, "env": self.environment(name) | {"HOME": str(home)}}

    def start(self, name, *more):
        command = [*self.services[name]["command"], *more]
        with (self._folder / "log").open("a") as log:
            process = running(command, stdout=subprocess.DEVNULL, stderr=log, **self.options(name))
            return self._processes.enter_context(process)

    def is_healthy(self, name):
        _, *command = self.services[name]["healthcheck"]["test"]
        return subprocess.run(command, **self.options(name)).returncode == 0

    def log(self):
        return (self._folder / "log").read_text()

    def root_certificate(self):
        return next(map(str, self._homes["caddy"].glob("**/local/root.crt")), None)


def on_loopback(caddyfile, stack, folder):
    """The same file, made to listen on loopback alone and to leave port 80 be."""
    options = "{\n\tdefault_bind 127.0.0.1\n\tauto_https disable_redirects\n"
    (copy := folder / "Caddyfile").write_text(caddyfile.read_text().replace("{\n", options, 1))
    adapted = subprocess.check_output(
        ["caddy", "adapt", "--config", copy], **stack.options("caddy")
    )
    servers = json.loads(adapted)["apps"]["http"]["servers"].values()
    assert all(one.startswith("127.0.0.1:") for server in servers for one in server["listen"])
    return copy


@pytest.fixture
def stack(compose, answers, program, postgres, docker_folder, tmp_path):
    program("caddy"), program("redis-server")
    services = compose(answers | {"DOMAIN": f"localhost:{free_port()}"})
    addresses = {f"{name}:8000": free_port() for name in WEBS}
    addresses |= {"redis:6379": free_port(), "postgres:5432": postgres.rpartition(":")[2]}
    made = services["postgres"]["environment"]
    with psycopg.connect(f"{postgres}/postgres", autocommit=True) as server:
        server.execute(f"CREATE USER {made['POSTGRES_USER']}")
        server.execute(f"CREATE DATABASE {made['POSTGRES_DB']} OWNER {made['POSTGRES_USER']}")
    with ExitStack() as processes:
        stack = Stack(services, addresses, tmp_path, processes)
        caddyfile = docker_folder / "Caddyfile"
        subprocess.run(
            ["caddy", "validate", "--config", caddyfile], check=True, **stack.options("caddy")
        )
        stack.start("redis", "--bind", "127.0.0.1", "--port", str(addresses["redis:6379"]))
        services["caddy"]["command"][-1] = on_loopback(caddyfile, stack, tmp_path)
        yield stack
    print(stack.log())


def test_a_launch_through_the_stack(stack, answers, serve, request):
    stack.start("caddy")
    webs = [stack.start(name) for name in WEBS]  # all migrate the empty database together
    for name in ("worker", "scheduler", "scheduler"):
        stack.start(name)
    variables = stack.environment("worker").items()
    site = open_site(
        Settings(
            data_dir=stack.options("worker")["cwd"],
            **{
                name.removeprefix("COURSELIGHT_").lower(): value
                for name, value in variables
                if name.startswith("COURSELIGHT_") and value
            },
        )
    )
    request.addfinalizer(site.database.close)
    origin, browser = site.settings.origin, requests.Session()
    request.addfinalizer(browser.close)
    browser.trust_env, browser.verify = False, wait_until(stack.root_certificate)
    wait_until(lambda: browser.get(f"{origin}/readyz").ok, seconds=120)
    assert all(map(stack.is_healthy, ["web-1", "worker", "scheduler"]))

    lms = Lms(site, serve).register()
    lms.transport._session.trust_env, lms.transport._session.verify = False, browser.verify
    lms.members = [{"user_id": "s1", "name": "Fictional Student", "roles": [LEARNER]}]

    def launch():
        """The proxy takes turns, so one process begins the login and the other ends it."""
        fields = lms.login_fields({}) | {"login_hint": "fictional-hint"}
        begun = browser.get(f"{origin}/lti/login", params=fields, allow_redirects=False)
        claims = teacher(name="Fictional Teacher") | lms.services()
        form = lms.launch_form(lms.login_in_url(begun.headers["Location"]), claims)
        return browser.post(f"{origin}/lti/launch", data=form)

    page = launch()
    assert page.status_code == 200
    assert re.match(r"/courses/\d+/", page.url.removeprefix(origin))
    wait_until(lambda: stored_jobs(site, kind="read_roster", state="done"))
    assert len(rows(site, Membership)) == 2
    assert Counter(job.kind for job in stored_jobs(site))["tidy_up"] == 1

    def counted_launches():
        token = {"Authorization": f"Bearer {answers['COURSELIGHT_METRICS_TOKEN']}"}
        figures = browser.get(f"{origin}/metrics", headers=token).text
        return re.findall(r'requests_total.endpoint="lti.launching.(\w+)".* (.+)', figures)

    wait_until(lambda: sorted(counted_launches()) == [("launch", "1.0"), ("login", "1.0")])
    webs[0].terminate()
    webs[0].wait()
    stopped = len(stack.log())
    wait_until(lambda: "HTTP request failed" in stack.log()[stopped:])  # the proxy's own check
    assert launch().status_code == 200

    webs[1].terminate()
    webs[1].wait()
    assert browser.get(f"{origin}/lti/login?login_hint=fictional-hint").status_code in (502, 503)
    wait_until(lambda: "http.log.error" in stack.log())
    assert "fictional" not in stack.log().lower()
    assert not any(secret in stack.log() for secret in answers.values() if len(secret) == 64)
    entries = list(map(json.loads, stack.log().splitlines()))
    assert not [entry for entry in entries if entry["level"] == "ERROR"]
