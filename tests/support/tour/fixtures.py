"""Tours that are built once for each test process."""

from datetime import UTC, datetime

import pytest

from tests.support.site import fresh_database
from tests.support.tour import toured_site
from tests.support.tour.awkward import awkward


@pytest.fixture(scope="session")
def tour(tmp_path_factory):
    """Change nothing in it."""
    folder = tmp_path_factory.mktemp("tour")
    with toured_site(f"sqlite:///{folder}/courselight.db", folder) as tour:
        yield tour


@pytest.fixture(scope="session", params=["sqlite", "postgresql"])
def awkward_tour(request, tmp_path_factory):
    """All that its users wrote is `awkward`."""
    folder = tmp_path_factory.mktemp("awkward")
    now = datetime(2027, 1, 2, 12, 35, tzinfo=UTC)  # the simulated class depends on the weekday
    with (
        fresh_database(request, folder) as url,
        toured_site(url, folder, lambda: now, say=awkward) as tour,
    ):
        yield tour
