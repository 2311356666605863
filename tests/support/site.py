"""A fresh installation for each test, once on SQLite and once on PostgreSQL."""

import shutil
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import psycopg
import pytest
from jinja2 import FileSystemBytecodeCache

from courselight.services.site import Site
from courselight.settings import Settings
from courselight.store.database import Database
from courselight.store.migrate import migrate
from courselight.vault import Vault, secret_from
from courselight.web.app import create_app
from tests.support.servers import free_port


class Clock:
    """Stands still until a test moves it."""

    def __init__(self):
        self.now = datetime.now(UTC).replace(microsecond=0)

    def __call__(self):
        return self.now

    def advance(self, **span):
        self.now += timedelta(**span)


def _migrated(url):
    database = Database(url)
    migrate(database)
    database.close()


def _on_server(server, statement):
    with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
        connection.execute(statement)


@pytest.fixture(scope="session")
def sqlite_template(tmp_path_factory):
    file = tmp_path_factory.mktemp("template") / "courselight.db"
    _migrated(f"sqlite:///{file}")
    return file


@pytest.fixture(scope="session")
def postgres_template(postgres):
    _on_server(postgres, "CREATE DATABASE migrated")
    _migrated(f"{postgres}/migrated")
    return postgres


@contextmanager
def fresh_database(request, folder):
    """The URL of a migrated database, of the kind that is the fixture's parameter."""
    if request.param == "sqlite":
        yield f"sqlite:///{shutil.copy(request.getfixturevalue('sqlite_template'), folder)}"
        return
    server, name = request.getfixturevalue("postgres_template"), f"test_{uuid4().hex}"
    _on_server(server, f"CREATE DATABASE {name} TEMPLATE migrated STRATEGY FILE_COPY")
    yield f"{server}/{name}"
    _on_server(server, f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    with fresh_database(request, tmp_path) as url:
        yield url


# For slow tests of something that does not depend on the database, such as a page's script.
sqlite_only = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def site(database_url, tmp_path, clock):
    settings = Settings(data_dir=tmp_path, database_url=database_url, port=free_port())
    site = Site(settings, Database(database_url), Vault(secret_from(tmp_path / "secret")), clock)
    yield site
    site.database.close()


@pytest.fixture(scope="session")
def compiled_templates(tmp_path_factory):
    return FileSystemBytecodeCache(str(tmp_path_factory.mktemp("templates")))


@pytest.fixture
def app(site, compiled_templates):
    app = create_app(site)
    app.testing = True
    app.jinja_env.bytecode_cache = compiled_templates
    return app


@pytest.fixture
def tool_url(app, site, serve):
    """The application on a real socket, at the address that its settings name."""
    return serve(app, site.settings.port)
