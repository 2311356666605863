"""One running installation: what every service is given."""

from collections.abc import Callable
from dataclasses import dataclass

from sqlalchemy.exc import OperationalError

from courselight.clock import Clock, system_clock
from courselight.errors import InputError, PassingError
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
    try:
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        secret = (
            settings.secret.get_secret_value()
            if settings.secret
            else secret_from(settings.data_dir / "secret")
        )
    except OSError as error:
        raise InputError(f"Cannot use the folder {settings.data_dir}: {error.strerror}") from None
    database = Database(settings.database)
    try:
        migrate(database)
    except OperationalError as error:
        raise PassingError(f"Cannot open the database: {error.orig}") from None
    return Site(settings, database, Vault(secret))
