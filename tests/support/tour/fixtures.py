"""The tour for tests that only look."""

import pytest

from tests.support.tour import toured_site


@pytest.fixture(scope="session")
def tour(tmp_path_factory):
    """One for each test process, so change nothing in it."""
    folder = tmp_path_factory.mktemp("tour")
    with toured_site(f"sqlite:///{folder}/courselight.db", folder) as tour:
        yield tour
