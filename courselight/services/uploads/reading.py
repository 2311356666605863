"""What jobs do with uploads."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from time import time
from typing import Any

from sqlalchemy import delete, select, update

from courselight.errors import CourselightError, PassingError
from courselight.i18n import _
from courselight.services.site import Site
from courselight.services.uploads.chunks import delete_chunks, read_chunks
from courselight.store.tables.uploads import Upload, UploadChunk, UploadState
from courselight.text import cleaned

FILE_KEPT_FOR = timedelta(days=1)
REPORT_KEPT_FOR = timedelta(days=30)
_LONGEST_READING = timedelta(hours=3)
_OPEN = (UploadState.ARRIVING, UploadState.QUEUED, UploadState.ASKING, UploadState.READY)


@dataclass(frozen=True)
class Asking:
    """Keeps the file until someone has answered."""

    asked: dict[str, Any]


Reader = Callable[[Upload, Path], dict[str, Any] | Asking]


def read_upload(site: Site, upload_id: int, read: Reader) -> None:
    """Give `read` the file, and record its result or error.

    The bytes are deleted then, unless it has a question or its job will be tried again.
    """
    with site.database.read() as session:
        upload = session.get(Upload, upload_id)
    if upload is None or upload.state is not UploadState.QUEUED:
        return
    try:
        with working_folder(site) as folder:
            path = folder / "upload"
            with path.open("wb") as file:
                file.writelines(read_chunks(site, upload_id))
            if not _is_queued(site, upload_id):  # an erasure may have cut the copy short
                return
            result = read(upload, path)
    except PassingError:
        raise
    except CourselightError as error:
        _record(site, upload_id, state=UploadState.FAILED, error=cleaned(str(error)))
    else:
        if isinstance(result, Asking):
            _record(site, upload_id, state=UploadState.ASKING, question=result.asked)
            return
        _record(site, upload_id, state=UploadState.DONE, result=result)
    delete_chunks(site, upload_id)


@contextmanager
def working_folder(site: Site) -> Iterator[Path]:
    """On disk, where the system's temporary folder may be in memory."""
    _workplace(site).mkdir(mode=0o700, exist_ok=True)
    _remove_leftovers(site)  # the hourly tidying may run on another machine
    with TemporaryDirectory(dir=_workplace(site)) as folder:
        yield Path(folder)


def tidy_uploads(site: Site) -> None:
    """Delete abandoned files, old reports, and the copies that a killed worker left."""
    now = site.now()
    with site.database.write() as session:
        session.execute(
            update(Upload)
            .where(Upload.state.in_(_OPEN), Upload.created_at < now - FILE_KEPT_FOR)
            .values(
                state=UploadState.FAILED,
                question=None,
                error=_("It was still unread after a day, and has been deleted. Upload it again."),
            )
        )
        holding = select(UploadChunk.upload_id).join(Upload).where(Upload.state.not_in(_OPEN))
        spent = session.scalars(holding.distinct()).all()
    for upload_id in spent:
        delete_chunks(site, upload_id)
    with site.database.write() as session:
        session.execute(delete(Upload).where(Upload.created_at < now - REPORT_KEPT_FOR))
    _remove_leftovers(site)


def _remove_leftovers(site: Site) -> None:
    for folder in _workplace(site).glob("*"):
        with suppress(FileNotFoundError):  # another worker has just removed it
            if folder.stat().st_mtime < time() - _LONGEST_READING.total_seconds():
                shutil.rmtree(folder)


def _is_queued(site: Site, upload_id: int) -> bool:
    with site.database.read() as session:
        return session.scalar(select(Upload.state).filter_by(id=upload_id)) is UploadState.QUEUED


def _workplace(site: Site) -> Path:
    return site.settings.data_dir / "being-read"


def _record(site: Site, upload_id: int, **columns: Any) -> None:
    with site.database.write() as session:
        session.execute(update(Upload).filter_by(id=upload_id).values(**columns))
