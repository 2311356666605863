"""Real servers on loopback, started for the tests that ask for them."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psycopg
import pytest
from werkzeug.serving import WSGIRequestHandler, make_server


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, seconds=60):
    """The first true value of `condition`. Refused connections count as not yet."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        try:
            if value := condition():
                return value
        except (OSError, psycopg.OperationalError):
            pass
        time.sleep(0.05)
    raise TimeoutError(f"still not so after {seconds} s")


@contextmanager
def running(command, stop=signal.SIGTERM, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.send_signal(stop)


class _Quiet(WSGIRequestHandler):
    def log(self, *_):
        pass


@contextmanager
def serving(app, port=0):
    """Serves a WSGI application from a thread, and gives its port."""
    server = make_server("127.0.0.1", port, app, threaded=True, request_handler=_Quiet)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    try:
        yield server.port
    finally:
        server.shutdown()
        server.server_close()


@pytest.fixture
def serve():
    """`serve(app)` gives the address of a WSGI application that runs until the test ends."""
    with ExitStack() as servers:
        yield lambda app, port=0: f"http://127.0.0.1:{servers.enter_context(serving(app, port))}"


def postgres_program(name):
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    return debian[-1] if debian else shutil.which(name) or pytest.skip(f"{name} is not installed")


def new_postgres(folder, port, *, durable):
    """Makes a cluster in `folder` if it has none. Gives its command, and options for `Popen`."""
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
    if user:
        shutil.chown(folder, user)
    quietly = {"user": user, "cwd": folder, "stdout": subprocess.DEVNULL}
    options = ["-U", "tests", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"]
    if not Path(folder, "data").exists():
        subprocess.run([postgres_program("initdb"), "-D", "data", *options], check=True, **quietly)
    server = [postgres_program("postgres"), "-D", "data", "-h", "127.0.0.1", "-k", ""]
    return [*server, "-p", str(port), "-c", f"fsync={durable}"], quietly


@contextmanager
def postgres_in(folder, *, durable=False):
    """A PostgreSQL server whose data stays in `folder`. Gives its URL without a database name."""
    port = free_port()
    server, quietly = new_postgres(folder, port, durable=durable)
    with running(server, signal.SIGINT, stderr=subprocess.DEVNULL, **quietly):
        url = f"postgresql://tests@127.0.0.1:{port}"
        wait_until(lambda: psycopg.connect(f"{url}/postgres")).close()
        yield url


@contextmanager
def postgres_server(*, durable=False):
    with tempfile.TemporaryDirectory() as folder, postgres_in(folder, durable=durable) as url:
        yield url


@pytest.fixture(scope="session")
def postgres():
    with postgres_server() as url:
        yield url


@contextmanager
def redis_server(folder):
    port = free_port()
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with running(command, cwd=folder, stdout=subprocess.DEVNULL):
        wait_until(lambda: socket.create_connection(("127.0.0.1", port))).close()
        yield f"redis://127.0.0.1:{port}/0"


@pytest.fixture
def redis_url(tmp_path):
    if not shutil.which("redis-server"):
        pytest.skip("Redis is not installed")
    with redis_server(tmp_path) as url:
        yield url
