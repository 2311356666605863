from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta

import pytest
from sqlalchemy import delete, update

from courselight.errors import LastingError, PassingError
from courselight.services.jobs import leases
from courselight.services.jobs.attempts import LeaseLost, report_progress
from courselight.store.tables.courses import Course
from courselight.tasks.runner import recover_abandoned, run_attempt
from tests.support.factories import make_course
from tests.support.jobs import queue_job, run_due_jobs, stored_jobs
from tests.support.servers import wait_until


def test_a_job_asked_for_twice_runs_once_with_its_course_and_arguments(site, kind):
    course, calls = make_course(site), []

    @kind()
    def note(site, **arguments):
        calls.append(arguments)

    queue_job(site, "note", course_id=course.id, upload_id=7)
    queue_job(site, "note", course_id=course.id, upload_id=7)

    assert run_due_jobs(site) == ["note"]
    assert calls == [{"course_id": course.id, "upload_id": 7}]
    assert [job.state for job in stored_jobs(site)] == ["done"]


def test_a_job_asked_for_while_it_runs_runs_again(site, kind):
    @kind()
    def note(site):
        if len(stored_jobs(site)) == 1:
            queue_job(site, "note")

    queue_job(site, "note")

    assert run_due_jobs(site) == ["note", "note"]


def test_a_passing_error_is_retried_ever_later_until_the_job_fails(site, clock, kind):
    @kind(max_attempts=6)
    def flaky(site):
        raise PassingError("The LMS is busy.")

    queue_job(site, "flaky")
    delays = []
    while run_due_jobs(site, tolerate_failures=True):
        (job,) = stored_jobs(site)
        delays.append((job.run_after - clock.now).total_seconds())
        clock.now = job.run_after

    assert delays == [30, 120, 480, 1920, 3600, 0]
    assert (job.state, job.error) == ("failed", "The LMS is busy.")


@pytest.mark.parametrize(("asked", "seconds"), [(900, 900), (1, 30), (1e30, 86400)])
def test_a_passing_error_can_ask_for_a_later_retry(site, clock, kind, asked, seconds):
    @kind()
    def throttled(site):
        error = PassingError("Slow down.")
        error.retry_after = asked
        raise error

    queue_job(site, "throttled")
    run_due_jobs(site, tolerate_failures=True)

    assert stored_jobs(site)[0].run_after == clock.now + timedelta(seconds=seconds)


def test_a_lasting_error_fails_the_job_at_once_with_its_message(site, kind):
    @kind()
    def refused(site):
        raise LastingError("The token\0 was revoked.")

    queue_job(site, "refused")
    with pytest.raises(LastingError):
        run_due_jobs(site)

    (job,) = stored_jobs(site)
    assert (job.state, job.error) == ("failed", "The token was revoked.")


def test_an_unexpected_error_shows_its_type_and_logs_the_rest(site, kind, caplog):
    @kind()
    def broken(site):
        raise KeyError("a student's name")

    queue_job(site, "broken")
    run_due_jobs(site, tolerate_failures=True)

    (job,) = stored_jobs(site)
    assert job.state == "waiting"
    assert "KeyError" in job.error
    assert "student" not in job.error
    assert "Traceback" in caplog.text


def test_a_job_of_an_unknown_kind_fails(site):
    queue_job(site, "from_another_version")
    run_due_jobs(site, tolerate_failures=True)

    assert stored_jobs(site)[0].state == "failed"


def test_workers_side_by_side_start_one_job_of_a_kind_for_each_course(site):
    courses = [make_course(site).id for _ in range(3)]
    for course_id in courses:
        for part in range(4):
            queue_job(site, "sync", course_id=course_id, part=part)

    with ThreadPoolExecutor(8) as workers:
        ids = [job.id for job in stored_jobs(site)] * 2
        started = list(filter(None, workers.map(lambda id: leases.claim(site, id), ids)))

    assert sorted(job.course_id for job in started) == courses
    assert leases.claim_next(site) is None
    leases.finish(site, started[0])
    assert leases.claim_next(site).course_id == started[0].course_id


def test_a_running_job_keeps_its_lease(site, clock, kind):
    site = replace(site, settings=site.settings.model_copy(update={"job_lease_seconds": 0.1}))

    @kind()
    def long(site):
        clock.advance(hours=1)
        wait_until(lambda: stored_jobs(site)[0].leased_until > clock.now, seconds=10)
        recover_abandoned(site)

    queue_job(site, "long")

    assert run_due_jobs(site) == ["long"]
    assert stored_jobs(site)[0].state == "done"


def test_an_attempt_that_lost_its_lease_records_nothing(site, clock, kind):
    course = make_course(site, title="Before")

    @kind()
    def rename(site):
        with site.database.write() as session:
            session.execute(update(Course).values(title="After"))

    queue_job(site, "rename")
    stale = leases.claim_next(site)
    clock.advance(minutes=2)
    recover_abandoned(site)
    fresh = leases.claim_next(site)

    assert isinstance(run_attempt(site, stale), LeaseLost)
    leases.finish(site, stale)
    assert not leases.renew(site, stale, 0.5, None)
    assert [(job.state, job.lease) for job in stored_jobs(site)] == [("running", fresh.lease)]
    with site.database.read() as session:
        assert session.get(Course, course.id).title == "Before"


def test_a_job_may_erase_its_own_course(site, kind):
    @kind()
    def erase(site, course_id):
        with site.database.write() as session:
            session.execute(delete(Course).filter_by(id=course_id))

    queue_job(site, "erase", course_id=make_course(site).id)

    assert run_due_jobs(site) == ["erase"]
    assert stored_jobs(site) == []


def test_a_job_that_keeps_killing_its_worker_ends_as_failed(site, clock, kind):
    @kind(max_attempts=3)
    def deadly(site):
        pass

    queue_job(site, "deadly")
    while leases.claim_next(site):
        clock.advance(minutes=2)
        recover_abandoned(site)
        clock.advance(hours=1)

    (job,) = stored_jobs(site)
    assert (job.state, job.attempts) == ("failed", 3)
    assert "stopped in mid-job" in job.error


def test_progress_can_be_read_while_the_job_runs(site, kind):
    seen = []

    @kind()
    def reading(site):
        with site.database.write():
            report_progress(0.25, "Reading the roster")
        seen.extend(wait_until(lambda: stored_jobs(site, progress=0.25), seconds=10))

    queue_job(site, "reading")
    run_due_jobs(site)

    assert [(job.state, job.progress_text) for job in seen] == [("running", "Reading the roster")]
