import pytest

from tests.support.quizzes import Classroom


@pytest.fixture
def room(site):
    return Classroom(site)
