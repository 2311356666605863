"""A folder for the demo's data that is sure to be no real installation's."""

import fcntl
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from courselight.errors import InputError

_MARKER = "demo.lock"
_INSTALLATION_FILES = ("courselight.db", "broker.db", "secret")


@contextmanager
def demo_folder(chosen: Path | None) -> Iterator[Path]:
    """`chosen`, which is kept, or else a temporary folder. One demo at a time may use it."""
    with ExitStack() as held:
        folder = chosen or Path(held.enter_context(TemporaryDirectory(prefix="courselight-demo-")))
        folder = folder.expanduser().resolve()
        try:
            _refuse_installation(folder)
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            marker = held.enter_context((folder / _MARKER).open("a"))
            fcntl.flock(marker, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"Another demo is running in {folder}. Stop it first.") from None
        except OSError as error:
            raise InputError(f"Cannot use the folder {folder}: {error.strerror}") from None
        yield folder


def _refuse_installation(folder: Path) -> None:
    in_use = any((folder / name).exists() for name in _INSTALLATION_FILES)
    if in_use and not (folder / _MARKER).exists():
        raise InputError(
            f"{folder} holds a real installation, and the demo would add an LMS and an admin to "
            "it. Choose another --data-dir, or leave it out."
        )
