"""A real MariaDB server on loopback."""

import getpass
import shutil
import subprocess
import tempfile
from contextlib import contextmanager, suppress

import pymysql
import pytest

from tests.support.servers import free_port, running, wait_until


@contextmanager
def mariadb_server():
    """Gives the port of an empty server, whose `root` has no password."""
    server = shutil.which("mariadbd") or shutil.which("mariadbd", path="/usr/sbin")
    if not (server and shutil.which("mariadb-install-db")):
        pytest.skip("MariaDB is not installed")
    port = free_port()
    quietly = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with tempfile.TemporaryDirectory() as folder:
        shared = ["--no-defaults", f"--datadir={folder}", f"--user={getpass.getuser()}"]
        shared += ["--innodb-log-file-size=4M", "--innodb-flush-log-at-trx-commit=0"]
        first = ["--auth-root-authentication-method=normal", "--skip-test-db"]
        subprocess.run(["mariadb-install-db", *shared, *first], check=True, **quietly)
        listening = ["--bind-address=127.0.0.1", f"--port={port}", f"--socket={folder}/socket"]
        with running([server, *shared, *listening, "--skip-ssl"], **quietly):
            wait_until(lambda: _answers(port))
            yield port


def _answers(port):
    with (
        suppress(pymysql.OperationalError),
        pymysql.connect(host="127.0.0.1", port=port, user="root"),
    ):
        return True
    return False
