"""One running installation: what every service is given."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy.exc import OperationalError

from courselight.addresses import is_loopback
from courselight.clock import Clock, system_clock
from courselight.errors import InputError, PassingError
from courselight.services.secret_mark import is_marked, require_own_secret
from courselight.settings import Settings
from courselight.store.database import Database
from courselight.store.migrate import migrate
from courselight.vault import Vault, secret_from


def _leave_to_the_sweep(job_id: int) -> None:
    """A job that nobody announces is still found by the scheduler."""


@dataclass(frozen=True, eq=False)
class Site:
    settings: Settings
    database: Database
    vault: Vault
    now: Clock = system_clock
    wake_worker: Callable[[int], None] = _leave_to_the_sweep


def open_site(settings: Settings) -> Site:
    """Make the data folder, the secret and the schema if they are not there yet."""
    with using_data_folder(settings):
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    secret = existing_secret(settings)
    if not secret and settings.uses_postgresql and not is_loopback(settings.origin):
        raise InputError(
            "With PostgreSQL, set COURSELIGHT_SECRET, the same on every machine: a generated one "
            "would be lost with this machine's disk. Make one with: openssl rand -hex 32"
        )
    database = Database(settings.database)
    with ExitStack() as on_failure:
        on_failure.callback(database.close)
        try:
            migrate(database)
            vault = Vault(secret or _generated_secret(settings, database))
            require_own_secret(database, vault)
        except OperationalError as error:
            raise PassingError(f"Cannot open the database: {error.orig}") from None
        on_failure.pop_all()
    return Site(settings, database, vault)


def _generated_secret(settings: Settings, database: Database) -> str:
    if is_marked(database) and not secret_file(settings).exists():
        raise InputError(
            f"This database has a secret, but COURSELIGHT_SECRET is not set and "
            f"{secret_file(settings)} is missing. Give every part the same secret."
        )
    with using_data_folder(settings):
        return secret_from(secret_file(settings))


def secret_file(settings: Settings) -> Path:
    return settings.data_dir / "secret"


def existing_secret(settings: Settings) -> str | None:
    if settings.secret:
        return settings.secret.get_secret_value()
    with using_data_folder(settings):
        return secret_from(secret_file(settings)) if secret_file(settings).exists() else None


@contextmanager
def using_data_folder(settings: Settings) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot use the folder {settings.data_dir}: {error.strerror}") from None
