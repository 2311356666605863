from datetime import timedelta

import pytest

from courselight.tasks.registry import JOB_KINDS, job, load_handlers


@pytest.fixture
def kind():
    """`@kind()` registers a job. The product's own are set aside until the test ends."""
    load_handlers()
    real = JOB_KINDS.copy()
    JOB_KINDS.clear()
    yield lambda **options: job(**{"time_limit": timedelta(minutes=1)} | options)
    JOB_KINDS.clear()
    JOB_KINDS.update(real)
