import pytest
from click.testing import CliRunner

from courselight.cli import main, options
from tests.support.bundles import TABLES, write_bundle
from tests.support.factories import make_deployment
from tests.support.site import sqlite_only

pytestmark = sqlite_only


@pytest.fixture
def run(site, tmp_path, monkeypatch):
    monkeypatch.setattr(options, "site_in", lambda data_dir: site)

    def run(platform_id, **tables):
        tables = {name: text.replace("2026", "2020") for name, text in (TABLES | tables).items()}
        folder = write_bundle(tmp_path / "bundle", **tables)
        return CliRunner().invoke(main, f"history import {folder} --platform {platform_id}")

    return run


def test_it_reports_its_progress_and_what_it_imported(site, run):
    result = run(make_deployment(site).platform_id)
    assert (result.exit_code, result.stdout) == (0, "Courses imported: 2, with 4 enrolments\n")
    assert "Storing Biology" in result.stderr


def test_bad_input_ends_with_one_message(site, run):
    assert "There is no platform 9" in run(9).stderr
    result = run(make_deployment(site).platform_id, events="course,learner,time\nBIO,8,soon\n")
    assert result.exit_code == 1
    assert 'events.csv, row 2: time "soon"' in result.stderr
