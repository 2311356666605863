"""An instructor's uploads of activity files."""

from collections.abc import Mapping
from typing import IO

from sqlalchemy import delete

from courselight.adapters.activity_upload import COLUMN, Question
from courselight.clock import timezone_names
from courselight.errors import InputError, NotFoundError
from courselight.i18n import _
from courselight.services.access import Permission, Viewer
from courselight.services.jobs.queue import enqueue
from courselight.services.jobs.status import latest_job
from courselight.services.site import Site
from courselight.services.sources import disconnect_source
from courselight.services.uploads.handling import Inbox, UploadProgress
from courselight.store.tables.uploads import Upload, UploadState

UPLOADED_KINDS = ("moodle_logs", "canvas_activity")

_JOB = "read_activity_upload"


def upload_activity(site: Site, viewer: Viewer, name: str, file: IO[bytes], timezone: str) -> None:
    """`timezone` is that of whoever downloaded the file, as an LMS writes local times."""
    inbox = _inbox(viewer)
    if timezone not in timezone_names():
        raise InputError(_("Choose the time zone of the file from the list."))
    if is_removing(site, viewer):
        raise InputError(_("Earlier uploads are still being removed. Try again in a moment."))
    inbox.accept(site, name, file, {"timezone": timezone})


def recent_uploads(site: Site, viewer: Viewer) -> list[UploadProgress]:
    return _inbox(viewer).recent(site)


def answer_question(site: Site, viewer: Viewer, upload_id: int, sent: Mapping[str, str]) -> None:
    inbox = _inbox(viewer)
    asked = inbox.find(site, upload_id).question
    if asked is None:
        return
    answers = {}
    for choice in Question.model_validate(asked).choices:
        answers[choice.key] = answer = sent.get(choice.key, "")
        # Which columns may stay empty depends on the others, so the reader asks again if it must.
        may_be_empty = not choice.required or choice.key.startswith(COLUMN)
        if answer not in choice.options and (answer or not may_be_empty):
            raise InputError(_("Choose an answer to: %s") % choice.label)
    inbox.answer(site, upload_id, answers)


def discard_upload(site: Site, viewer: Viewer, upload_id: int) -> None:
    _inbox(viewer).discard(site, upload_id)


def ask_to_remove(site: Site, viewer: Viewer, kind: str) -> None:
    """Queue the removal of all that uploads of this kind gave."""
    if any(upload.working for upload in recent_uploads(site, viewer)):
        raise InputError(_("A file is being read. Wait until that has ended."))
    if kind not in UPLOADED_KINDS:
        raise NotFoundError(_("Only uploaded data can be removed here."))
    with site.database.write() as session:
        enqueue(site, session, "remove_uploaded", course_id=viewer.course.id, source_kind=kind)


def is_removing(site: Site, viewer: Viewer) -> bool:
    job = latest_job(site, "remove_uploaded", viewer.course.id)
    return job is not None and job.finished_at is None


def remove_uploaded(site: Site, course_id: int, kind: str) -> None:
    disconnect_source(site, course_id, kind)
    reports = delete(Upload).filter_by(course_id=course_id, job_kind=_JOB, state=UploadState.DONE)
    with site.database.write() as session:
        session.execute(reports.where(Upload.result["kind"].as_string() == kind))


def _inbox(viewer: Viewer) -> Inbox:
    viewer.require(Permission.CONFIGURE)
    return Inbox(_JOB, course_id=viewer.course.id)
