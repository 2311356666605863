import json
import os
import secrets
import shutil
import subprocess
from pathlib import Path

import pytest

DOCKER = Path(__file__).parents[2] / "docker"


@pytest.fixture(scope="session")
def docker_folder():
    return DOCKER


@pytest.fixture(scope="session")
def program():
    return lambda name: shutil.which(name) or pytest.skip(f"{name} is not installed")


@pytest.fixture
def answers():
    """What an admin would fill in."""
    names = [
        "COURSELIGHT_SECRET",
        "POSTGRES_PASSWORD",
        "REDIS_PASSWORD",
        "COURSELIGHT_METRICS_TOKEN",
    ]
    return {"DOMAIN": "localhost", "TLS": "internal"} | {n: secrets.token_hex(32) for n in names}


@pytest.fixture
def compose(program, tmp_path):
    """Gives the services as Compose reads them, from env.example with these values filled in."""

    def read(values):
        filled = "".join(f"{name}={value}\n" for name, value in values.items())
        (tmp_path / "env").write_text((DOCKER / "env.example").read_text() + filled)
        command = [program("docker-compose"), "--file", DOCKER / "compose.yaml"]
        command += ["--env-file", tmp_path / "env", "config", "--format", "json"]
        environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path)}
        ended = subprocess.run(command, env=environment, capture_output=True, text=True)
        if ended.returncode or ended.stderr:
            raise ValueError(ended.stderr)
        return json.loads(ended.stdout)["services"]

    return read
