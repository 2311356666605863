"""Filling a new installation from a backup."""

from contextlib import closing
from pathlib import Path

from sqlalchemy.orm import Session

from courselight.clock import Clock, system_clock
from courselight.errors import InputError
from courselight.services.backups.aftermath import HeldBack, settle
from courselight.services.backups.archive import Archive, Manifest, open_archive
from courselight.services.site import existing_secret, secret_file, using_data_folder
from courselight.settings import Settings
from courselight.store.copying.whole import filling, require_empty
from courselight.store.database import Database
from courselight.store.migrate import declared_schema
from courselight.vault import store_secret


def check(file: Path) -> Manifest:
    with open_archive(file) as archive:
        archive.check()
        return archive.manifest


def restore(
    settings: Settings, file: Path, *, exact: bool = False, now: Clock = system_clock
) -> tuple[Manifest, HeldBack]:
    """`exact` is for a service that has not run since the backup, so nothing can happen twice."""
    declared_schema()
    with open_archive(file) as archive, closing(Database(settings.database)) as database:
        missing_secret = _secret_to_store(settings, archive)
        with using_data_folder(settings):
            settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        require_empty(database)
        held = HeldBack()
        with filling(database, archive.contents()) as connection, Session(connection) as session:
            if not exact:
                held = settle(session, archive.manifest.made_at, now())
                session.flush()
            if missing_secret:  # before the commit, so that the rows are never there without it
                with using_data_folder(settings):
                    store_secret(secret_file(settings), missing_secret)
        return archive.manifest, held


def _secret_to_store(settings: Settings, archive: Archive) -> str | None:
    """A secret that is there is never replaced, as another database may need it."""
    present = existing_secret(settings)
    if present is None and archive.secret:
        return archive.secret
    if present is None:
        raise InputError(
            "This backup does not hold the secret that its keys are encrypted with. Set "
            f"COURSELIGHT_SECRET as it was then, or put the old secret at {secret_file(settings)}."
        )
    if archive.manifest.belongs_to(present):
        return None
    if settings.secret:
        wrong, remedy = "COURSELIGHT_SECRET", "Unset it"
    else:
        wrong, remedy = str(secret_file(settings)), "Restore into a new data folder"
    advice = f"{remedy} to use the one in the backup." if archive.secret else "Use the old one."
    raise InputError(
        f"The keys in this backup are encrypted with another secret than {wrong}. {advice}"
    )
