"""Staff's uploads of question files. Nothing is stored before they have seen the preview."""

from typing import IO

from courselight.services.access import Permission, Viewer
from courselight.services.site import Site
from courselight.services.uploads.handling import Inbox, UploadProgress


def upload_questions(site: Site, viewer: Viewer, name: str, file: IO[bytes]) -> None:
    _inbox(viewer).accept(site, name, file)


def recent_imports(site: Site, viewer: Viewer) -> list[UploadProgress]:
    return _inbox(viewer).recent(site)


def confirm_import(site: Site, viewer: Viewer, upload_id: int, *, drafts: bool, undo: bool) -> None:
    """`undo` lets the file's earlier versions replace what was edited since."""
    _inbox(viewer).answer(site, upload_id, {"confirmed": True, "drafts": drafts, "undo": undo})


def discard_import(site: Site, viewer: Viewer, upload_id: int) -> None:
    _inbox(viewer).discard(site, upload_id)


def _inbox(viewer: Viewer) -> Inbox:
    viewer.require(Permission.EDIT_QUESTIONS)
    return Inbox("read_question_upload", course_id=viewer.course.id)
