"""`courselight demo` as a newcomer runs it."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.support.servers import free_port, running

_CHECKOUT = Path(__file__).parents[2]
_GREETING = re.compile(
    r"Open (?P<lms>\S+).*console +(?P<tool>\S+)/admin"
    r".*name +(?P<admin>\S+).*word +(?P<password>\S+)",
    re.DOTALL,
)


@dataclass(frozen=True)
class Demo:
    process: subprocess.Popen
    lms: str
    tool: str
    admin: str
    password: str


@contextmanager
def running_demo(*arguments, **environment):
    """Gives what the demo prints once it is ready."""
    command = [sys.executable, "-m", "courselight", "demo", "--port", str(free_port()), *arguments]
    environment = os.environ | {"PYTHONPATH": str(_CHECKOUT)} | environment
    with running(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        printed = ""
        for line in process.stdout:
            printed += line
            if greeting := _GREETING.search(printed):
                yield Demo(process, **greeting.groupdict())
                return
        raise AssertionError(f"The demo ended before it was ready: {printed}")
