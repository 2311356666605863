import os

import pytest
from hypothesis import settings

pytest_plugins = [
    "tests.support.servers",
    "tests.support.browser",
    "tests.support.databases",
    "tests.support.lms",
    "tests.support.privacy",
    "tests.support.shared",
    "tests.support.site",
    "tests.support.tour.fixtures",
]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _no_settings_from_outside(monkeypatch):
    for name in [name for name in os.environ if name.startswith("COURSELIGHT_")]:
        monkeypatch.delenv(name)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI everything is installed, so a skip means that a test silently stopped running."""
    report = yield
    if report.skipped and os.environ.get("CI") == "true":
        report.outcome = "failed"
        report.longrepr = f"Skipped under CI=true: {report.longrepr}"
    return report
