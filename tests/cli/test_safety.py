"""Settings that are unsafe in production stop the start with the reason."""

import pytest
from click.testing import CliRunner

from courselight.cli import main, supervisor
from courselight.errors import CourselightError
from courselight.services.lti.tool_keys import published_keys
from courselight.services.site import open_site
from courselight.settings import Settings

SECRET = "a-secret-for-these-tests-0123456789"
PUBLIC = {"PUBLIC_URL": "https://courselight.example"}
POSTGRESQL = {"DATABASE_URL": "postgresql:///unused?host=/nowhere"}


class StartedError(Exception):
    pass


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Runs a command up to where it would start its processes."""

    def stop_here(settings):
        raise StartedError

    def start(command, settings):
        variables = {f"COURSELIGHT_{name}": value for name, value in settings.items()}
        return CliRunner().invoke(main, [command, "--data-dir", tmp_path], env=variables)

    monkeypatch.setattr(supervisor, "start_logging", lambda part: None)
    monkeypatch.setattr(supervisor, "prepare_broker", stop_here)
    return start


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"PUBLIC_URL": "http://courselight.example"}, "must start with https://"),
        (PUBLIC | {"SECRET": "changeme" * 4}, "COURSELIGHT_SECRET is easy to guess"),
        (PUBLIC | {"METRICS_TOKEN": "x" * 32}, "COURSELIGHT_METRICS_TOKEN is easy to guess"),
        ({"METRICS_TOKEN": "short"}, "at least 32"),
        (PUBLIC | POSTGRESQL | {"SECRET": SECRET}, "need one Redis"),
        (PUBLIC | POSTGRESQL | {"BROKER_URL": "redis://127.0.0.1"}, "set COURSELIGHT_SECRET"),
        ({"DATABSE_URL": "postgresql://"}, "Did you mean COURSELIGHT_DATABASE_URL?"),
    ],
)
def test_an_unsafe_setting_is_named(start, tmp_path, settings, reason):
    ended = start("worker", settings)

    assert ended.exit_code == 1
    assert reason in ended.output
    assert not list(tmp_path.iterdir())


def test_safe_settings_start_unless_others_may_read_the_secret(start, tmp_path):
    from_kubernetes = {"SERVICE_HOST": "127.0.0.1", "SERVICE_PORT": "80", "WEB_PORT": "80"}
    assert isinstance(start("worker", PUBLIC | from_kubernetes).exception, StartedError)

    (tmp_path / "secret").chmod(0o644)

    assert "chmod 600" in start("worker", PUBLIC).output


def test_a_database_opens_only_with_the_secret_that_first_opened_it(database_url, tmp_path):
    def open_with(secret, folder):
        settings = Settings(data_dir=tmp_path / folder, database_url=database_url, secret=secret)
        open_site(settings).database.close()

    open_with(SECRET, "one")
    open_with(SECRET, "two")

    with pytest.raises(CourselightError, match="another secret"):
        open_with(SECRET[::-1], "three")
    with pytest.raises(CourselightError, match="COURSELIGHT_SECRET is not set"):
        open_with(None, "four")
    assert not (tmp_path / "four/secret").exists()


def test_a_wrong_secret_cannot_claim_a_database_that_already_holds_keys(site):
    published_keys(site)

    with pytest.raises(CourselightError, match="another secret"):
        open_site(Settings(**site.settings.model_dump() | {"secret": SECRET}))
    open_site(site.settings).database.close()
