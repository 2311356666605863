import signal
import socket
from datetime import UTC, datetime

import pytest
import requests
from click.testing import CliRunner

from courselight.cli import main
from courselight.demo.data_folder import demo_folder
from courselight.demo.simulation import write_simulated_bundle
from courselight.errors import InputError
from courselight.services.site import open_site
from courselight.settings import Settings
from tests.demo.process import running_demo
from tests.support.servers import free_port


@pytest.fixture
def refusal(monkeypatch):
    """What a demo that cannot start says."""
    monkeypatch.setattr(signal, "signal", lambda number, handler: None)

    def refusal(*arguments):
        result = CliRunner().invoke(main, ["demo", "--port", str(free_port()), *arguments])
        assert isinstance(result.exception, SystemExit)
        assert result.exit_code != 0
        return result.stderr

    return refusal


def contents(folder):
    return {file: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGHUP])
def test_the_demo_keeps_off_real_data_and_leaves_nothing_behind(tmp_path, stop):
    real = {
        "COURSELIGHT_DATA_DIR": str(tmp_path / "real"),
        "COURSELIGHT_DATABASE_URL": f"sqlite:///{tmp_path}/real.db",
        "COURSELIGHT_BROKER_URL": f"sqla+sqlite:///{tmp_path}/real-broker.db",
    }
    with running_demo(TMPDIR=str(tmp_path), **real) as demo:
        assert requests.get(f"{demo.tool}/healthz").status_code == 200
        assert list(tmp_path.glob("courselight-demo-*/courselight.db"))
        demo.process.send_signal(stop)
        demo.process.wait(timeout=30)
    assert not list(tmp_path.iterdir())
    for address in (demo.tool, demo.lms):
        with pytest.raises(requests.ConnectionError):
            requests.get(address)


def test_a_real_installations_folder_is_refused_and_left_alone(tmp_path, refusal):
    open_site(Settings(data_dir=tmp_path)).database.close()
    before = contents(tmp_path)
    assert "holds a real installation" in refusal("--data-dir", str(tmp_path))
    assert contents(tmp_path) == before


def test_two_demos_cannot_share_a_folder(tmp_path):
    with demo_folder(tmp_path), pytest.raises(InputError, match="Another demo"):
        demo_folder(tmp_path).__enter__()


def test_a_port_in_use_is_named_before_anything_is_stored(tmp_path, refusal):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert f"Port {port} is" in refusal("--port", port, "--data-dir", str(tmp_path / "data"))
    assert not list(tmp_path.iterdir())


def test_a_fault_in_a_bundle_is_named_before_anything_is_stored(tmp_path, refusal):
    write_simulated_bundle(tmp_path, datetime.now(UTC), seed=1, students=5)
    (tmp_path / "events.parquet").unlink()
    (tmp_path / "events.csv").write_text("course,learner,time\nbiology,student-6,soon\n")
    message = refusal("--bundle", str(tmp_path), "--data-dir", str(tmp_path / "data"))
    assert "events.csv, row 2" in message
    assert not (tmp_path / "data").exists()
