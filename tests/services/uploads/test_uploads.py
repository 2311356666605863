import os
from io import BytesIO

import pytest
from sqlalchemy import select

from courselight.errors import InputError, NotFoundError, PassingError
from courselight.services.uploads import chunks
from courselight.services.uploads.handling import Inbox
from courselight.services.uploads.reading import Asking, read_upload, tidy_uploads
from courselight.store.tables.uploads import UploadChunk
from tests.support.factories import make_course
from tests.support.jobs import run_due_jobs, stored_jobs

LOG = b"".join(b"row %d,192.0.2.7\n" % row for row in range(500))


@pytest.fixture
def inbox(site, monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_BYTES", 1000)
    return Inbox("read_trial", course_id=make_course(site).id)


@pytest.fixture
def upload_id(site, inbox):
    return inbox.accept(site, "C:\\Downloads\\logs.csv", BytesIO(LOG), {"zone": "UTC"})


def held(site):
    with site.database.read() as session:
        return session.scalars(select(UploadChunk.sealed)).all()


def failing(error):
    def read(upload, path):
        raise error

    return read


def test_a_file_waits_in_sealed_chunks_and_is_gone_once_read(site, inbox, upload_id):
    assert len(held(site)) == -(-len(LOG) // 1000)
    assert not any(b"192.0.2.7" in chunk for chunk in held(site))
    assert [job.arguments for job in stored_jobs(site)] == [{"upload_id": upload_id}]
    assert inbox.recent(site)[0].working

    read_upload(site, upload_id, lambda upload, path: {"same": path.read_bytes() == LOG})
    read_upload(site, upload_id, failing(AssertionError("read twice")))
    [done] = inbox.recent(site)
    assert (done.upload.name, done.upload.result) == ("logs.csv", {"same": True})
    assert held(site) == []
    assert list((site.settings.data_dir / "being-read").iterdir()) == []


def test_an_answer_resumes_the_reading_without_a_second_upload(site, inbox, upload_id):
    read_upload(site, upload_id, lambda upload, path: Asking({"about": "order"}))
    assert inbox.find(site, upload_id).question == {"about": "order"}
    inbox.answer(site, upload_id, {"order": "dmy"})
    inbox.answer(site, upload_id, {"order": "mdy"})
    read_upload(
        site, upload_id, lambda upload, path: upload.options | {"size": path.stat().st_size}
    )
    assert inbox.find(site, upload_id).result == {"zone": "UTC", "order": "dmy", "size": len(LOG)}


def test_a_bad_file_leaves_its_message_and_a_passing_fault_keeps_the_file(site, inbox, upload_id):
    with pytest.raises(PassingError):
        read_upload(site, upload_id, failing(PassingError("busy")))
    assert held(site)
    read_upload(site, upload_id, failing(InputError("row 3: no time")))
    assert (inbox.recent(site)[0].error, held(site)) == ("row 3: no time", [])


def test_a_job_that_gave_up_is_not_followed_for_ever(site, inbox, upload_id):
    run_due_jobs(site, tolerate_failures=True)
    [progress] = inbox.recent(site)
    assert not progress.working
    assert "no job of this kind" in progress.error


def test_a_file_that_breaks_off_leaves_nothing(site, inbox):
    class BreaksOff(BytesIO):
        def read(self, size):
            if self.tell():
                raise ConnectionResetError
            return super().read(size)

    with pytest.raises(ConnectionResetError):
        inbox.accept(site, "logs.csv", BreaksOff(LOG))
    assert (held(site), stored_jobs(site)) == ([], [])


def test_only_its_own_course_can_discard_an_upload(site, inbox, upload_id):
    with pytest.raises(NotFoundError):
        Inbox("read_trial", course_id=make_course(site).id).discard(site, upload_id)
    inbox.discard(site, upload_id)
    assert (held(site), inbox.recent(site)) == ([], [])


def test_what_was_abandoned_is_deleted_after_a_day(site, inbox, upload_id, clock):
    read_upload(site, upload_id, lambda upload, path: Asking({}))
    left_by_a_killed_worker = site.settings.data_dir / "being-read" / "old"
    left_by_a_killed_worker.mkdir()
    os.utime(left_by_a_killed_worker, (0, 0))
    clock.advance(hours=23)
    tidy_uploads(site)
    assert held(site)
    assert not left_by_a_killed_worker.exists()
    clock.advance(hours=2)
    tidy_uploads(site)
    assert held(site) == []
    assert "Upload it again" in inbox.recent(site)[0].error
    clock.advance(days=30)
    tidy_uploads(site)
    assert inbox.recent(site) == []
