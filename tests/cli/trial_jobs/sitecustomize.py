"""On PYTHONPATH, this adds the handlers beside it to every process that a test starts."""

from pathlib import Path

from courselight.tasks import handlers

handlers.__path__.append(str(Path(__file__).with_name("handlers")))
