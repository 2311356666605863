"""A course's export takes too long for a page, so a job makes it and it waits to be downloaded.

It waits as an upload does: encrypted in the database, and for a day at most.
"""

from collections.abc import Collection, Iterator

from sqlalchemy import delete, update
from sqlalchemy.orm import Session

from courselight.errors import NotFoundError
from courselight.i18n import _
from courselight.services.courses.locking import lock_course
from courselight.services.jobs.queue import enqueue
from courselight.services.privacy.exports import course_zip
from courselight.services.privacy.looks import record_act
from courselight.services.site import Site
from courselight.services.uploads.chunks import delete_chunks, read_chunks, write_chunks
from courselight.services.uploads.handling import Inbox, UploadProgress
from courselight.services.uploads.reading import working_folder
from courselight.store.tables.looks import Act
from courselight.store.tables.uploads import Upload, UploadState

_JOB = "prepare_export"


def order_export(site: Site, course_id: int) -> None:
    """It replaces any earlier one."""
    with site.database.write() as session:
        lock_course(session, course_id)
        drop_exports(session, [course_id])
        file = Upload(course_id=course_id, job_kind=_JOB, name=f"course-{course_id}", options={})
        file.state, file.created_at = UploadState.QUEUED, site.now()
        session.add(file)
        session.flush()
        enqueue(site, session, _JOB, course_id=course_id, upload_id=file.id)


def prepare_export(site: Site, course_id: int, upload_id: int) -> None:
    def is_wanted() -> bool:
        latest = latest_export(site, course_id)
        return latest is not None and latest.upload.id == upload_id and latest.working

    if not is_wanted():
        return
    delete_chunks(site, upload_id)  # those of an attempt that was cut short
    with working_folder(site) as folder, (folder / "export").open("w+b") as file:
        file.writelines(course_zip(site, course_id))
        if not is_wanted():
            return
        size = file.tell()
        file.seek(0)
        write_chunks(site, upload_id, file)
    with site.database.write() as session:
        made = update(Upload).filter_by(id=upload_id, state=UploadState.QUEUED)
        session.execute(made.values(state=UploadState.READY, result={"bytes": size}))


def latest_export(site: Site, course_id: int) -> UploadProgress | None:
    """None once its time has run out."""
    files = Inbox(_JOB, course_id).recent(site)
    return next((one for one in files if one.upload.state is not UploadState.FAILED), None)


def download_export(site: Site, course_id: int, admin: str) -> tuple[Iterator[bytes], int]:
    """With its size, by which a browser can tell if it is deleted on the way."""
    latest = latest_export(site, course_id)
    if latest is None or latest.upload.result is None:
        raise NotFoundError(_("This export is no longer here. Prepare a new one."))
    with site.database.write() as session:
        record_act(site, session, Act.COURSE_EXPORTED, admin, course_id=course_id)
    return read_chunks(site, latest.upload.id), latest.upload.result["bytes"]


def drop_exports(session: Session, course_ids: Collection[int]) -> None:
    session.execute(delete(Upload).filter_by(job_kind=_JOB).where(Upload.course_id.in_(course_ids)))
