"""The web process stays small by leaving large libraries to the workers."""

import subprocess
import sys

PROGRAM = """
import sys
from courselight.services.site import open_site
from courselight.services.sources import known_kinds
from courselight.settings import Settings
from courselight.web.app import create_app

create_app(open_site(Settings(data_dir=sys.argv[1], database_url=None)))
known_kinds()
print(*sys.modules)
"""


def test_the_application_starts_without_the_libraries_of_jobs(tmp_path):
    loaded = subprocess.check_output([sys.executable, "-c", PROGRAM, tmp_path], text=True).split()
    assert "flask" in loaded
    assert not {"celery", "openpyxl", "polars", "scipy"} & set(loaded)
