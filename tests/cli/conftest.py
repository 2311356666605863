import pytest
from click.testing import CliRunner

from courselight.cli import main


@pytest.fixture
def run(site):
    """Runs a command on `site`, in this process."""
    runner = CliRunner(env=site.settings.as_environment(), catch_exceptions=False)
    return lambda *arguments, **options: runner.invoke(main, arguments, **options)
