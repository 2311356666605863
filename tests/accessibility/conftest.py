import pytest

from tests.accessibility.audit import Audit


@pytest.fixture
def audit(page):
    return Audit(page)
