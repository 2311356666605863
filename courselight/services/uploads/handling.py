"""What pages do with uploads. The caller has checked that its user may."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import IO, Any

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from courselight.errors import InputError, NotFoundError
from courselight.i18n import _
from courselight.services.jobs.queue import enqueue
from courselight.services.site import Site
from courselight.services.uploads.chunks import delete_chunks, write_chunks
from courselight.store.tables.jobs import Job, JobState
from courselight.store.tables.uploads import Upload, UploadState
from courselight.text import cleaned

_LONGEST_NAME = 200
_MOST_SHOWN = 10


@dataclass(frozen=True)
class UploadProgress:
    upload: Upload
    job: Job | None  # while it is queued

    @property
    def error(self) -> str | None:
        given_up = self.job if self.job and self.job.state is JobState.FAILED else self.upload
        return given_up.error

    @property
    def working(self) -> bool:
        return self.upload.state is UploadState.QUEUED and self.error is None

    @property
    def running(self) -> bool:
        return self.job is not None and self.job.state is JobState.RUNNING


@dataclass(frozen=True)
class Inbox:
    """The uploads that one kind of job reads for one course or one platform."""

    job_kind: str  # it gets `upload_id`, and `course_id` if there is one
    course_id: int | None = None
    platform_id: int | None = None

    def accept(
        self, site: Site, name: str, stream: IO[bytes], options: Mapping[str, Any] | None = None
    ) -> int:
        """Store the file and queue its job."""
        if not name:
            raise InputError(_("Choose a file first."))
        shown = PureWindowsPath(cleaned(name)).name[-_LONGEST_NAME:]
        upload = Upload(
            **vars(self), name=shown, options=dict(options or {}), created_at=site.now()
        )
        with site.database.write() as session:
            session.add(upload)
        try:
            write_chunks(site, upload.id, stream)
        except Exception:
            _delete(site, upload.id)
            raise
        with site.database.write() as session:
            self._queue(site, session, self._own(session, upload.id))
        return upload.id

    def answer(self, site: Site, upload_id: int, answers: Mapping[str, Any]) -> None:
        """Have the file read again with more options. A second press of the button does nothing."""
        with site.database.write() as session:
            upload = self._own(session, upload_id)
            if upload.state is UploadState.ASKING:
                upload.options, upload.question = {**upload.options, **answers}, None
                self._queue(site, session, upload)

    def discard(self, site: Site, upload_id: int) -> None:
        """Delete the file and its report. What was already stored from it stays."""
        with site.database.write() as session:
            upload = self._own(session, upload_id)
            if self._progress(session, upload).running:
                raise InputError(_("This file is being read. Wait until that has ended."))
            upload.state = UploadState.ARRIVING  # out of sight, and no job starts on half of it
        _delete(site, upload_id)

    def find(self, site: Site, upload_id: int) -> Upload:
        with site.database.write() as session:
            return self._own(session, upload_id)

    def recent(self, site: Site) -> list[UploadProgress]:
        """Those that are not over, and the latest others. Newest first."""
        own = select(Upload).filter_by(**vars(self)).order_by(Upload.id.desc())
        over = Upload.state.in_((UploadState.DONE, UploadState.FAILED))
        with site.database.read() as session:
            uploads = [
                *session.scalars(own.where(~over, Upload.state != UploadState.ARRIVING)),
                *session.scalars(own.where(over).limit(_MOST_SHOWN)),
            ]
            uploads.sort(key=lambda upload: -upload.id)
            return [self._progress(session, upload) for upload in uploads]

    def _own(self, session: Session, upload_id: int) -> Upload:
        query = select(Upload).filter_by(id=upload_id, **vars(self))
        upload = session.scalar(query.with_for_update(key_share=True))
        if upload is None:
            raise NotFoundError(_("This upload is no longer here."))
        return upload

    def _queue(self, site: Site, session: Session, upload: Upload) -> None:
        upload.state = UploadState.QUEUED
        enqueue(site, session, self.job_kind, course_id=self.course_id, upload_id=upload.id)

    def _progress(self, session: Session, upload: Upload) -> UploadProgress:
        if upload.state is not UploadState.QUEUED:
            return UploadProgress(upload, None)
        jobs = select(Job).filter_by(kind=self.job_kind, course_id=self.course_id)
        its_own = jobs.where(Job.arguments["upload_id"].as_integer() == upload.id)
        return UploadProgress(upload, session.scalar(its_own.order_by(Job.id.desc()).limit(1)))


def _delete(site: Site, upload_id: int) -> None:
    delete_chunks(site, upload_id)
    with site.database.write() as session:
        session.execute(delete(Upload).filter_by(id=upload_id))
