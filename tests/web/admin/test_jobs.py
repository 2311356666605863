from dataclasses import replace
from datetime import timedelta

import pytest

from courselight.services.jobs import leases, pauses, status
from courselight.services.jobs.periodic import queue_periodic
from courselight.services.jobs.queue import retry_now
from tests.support.clients import admin_client, page_of, text_of
from tests.support.factories import make_course
from tests.support.jobs import queue_job, stored_jobs


@pytest.fixture
def client(app):
    return admin_client(app)


def started(site, kind, **arguments):
    queue_job(site, kind, **arguments)
    return leases.claim_next(site, leases.Kinds([kind]))


def rows_of(response):
    return [" ".join(row.get_text(" ").split()) for row in page_of(response).select("tbody tr")]


def test_every_state_is_shown_and_can_be_picked_out(site, client):
    course = make_course(site, title="<b>Optics</b>")
    leases.finish(site, started(site, "tidy_up"))
    leases.fail(site, started(site, "sync_course", course_id=course.id), "<i>Token</i> revoked.")
    leases.renew(site, started(site, "train"), 0.4, "Fitting trees")
    leases.postpone(site, started(site, "send_grade"), "The LMS is busy.", timedelta(minutes=8))

    waiting, running, failed, done = rows_of(client.get("/admin/jobs"))

    assert "Waiting 1 attempt Last error: The LMS is busy. Next attempt in 8 minutes" in waiting
    assert "Running 40% · Fitting trees" in running
    assert "<b>Optics</b> Failed 1 attempt <i>Token</i> revoked." in failed
    assert [row.endswith("Retry") for row in (waiting, running, failed, done)] == [1, 0, 1, 0]
    assert rows_of(client.get("/admin/jobs?state=failed")) == [failed]
    assert len(rows_of(client.get("/admin/jobs?state=nonsense"))) == 4


def test_a_routine_job_is_listed_only_until_it_succeeds(site, client):
    queue_periodic(site, dict.fromkeys(["fine", "broken", "due"], timedelta(minutes=1)))
    leases.finish(site, leases.claim_next(site, leases.Kinds(["fine"])))
    leases.fail(site, leases.claim_next(site, leases.Kinds(["broken"])), "No.")
    leases.finish(site, started(site, "import"))

    listed = client.get("/admin/jobs")

    assert [row.split()[0] for row in rows_of(listed)] == ["Import", "Due", "Broken"]
    assert "All (3)" in text_of(listed)


def test_pages_keep_the_filter_and_show_each_job_once(site, client, monkeypatch):
    monkeypatch.setattr(status, "PAGE_SIZE", 2)
    leases.finish(site, started(site, "left_out"))
    for name in "abcd":
        queue_job(site, name)

    first = client.get("/admin/jobs?state=waiting")
    queue_job(site, "newcomer")
    second = client.get(page_of(first).select_one("[rel=next]")["href"])

    assert [row[0] for row in rows_of(first) + rows_of(second)] == list("DCBA")
    assert not page_of(second).select("[rel=next]")


def test_retry_queues_a_failed_job_afresh_and_only_once(site, client):
    leases.fail(site, started(site, "sync_course"), "No.")
    action = page_of(client.get("/admin/jobs")).select_one("tbody form")["action"]

    assert "will run again" in text_of(client.post(action, follow_redirects=True))
    assert leases.claim_next(site).attempts == 1
    assert "needs no retry" in text_of(client.post(action, follow_redirects=True))
    assert [job.state for job in stored_jobs(site)] == ["running"]
    assert client.post("/admin/jobs/999/retry").status_code == 404


def test_retry_wakes_a_worker(site):
    attempt, woken = started(site, "sync_course"), []
    leases.fail(site, attempt, "No.")

    retry_now(replace(site, wake_worker=woken.append), attempt.id)

    assert woken == [attempt.id]


def test_a_warning_appears_when_due_jobs_are_left_lying(site, clock, client):
    queue_job(site, "sync_course")
    assert "picked up" not in text_of(client.get("/admin/jobs"))

    clock.advance(minutes=10)
    text = text_of(client.get("/admin/jobs"))
    assert "1 job is not being picked up. It was due 10 minutes ago. No worker is at work." in text

    started(site, "train")
    assert "Other jobs are running." in text_of(client.get("/admin/jobs"))

    clock.advance(minutes=10)
    assert "2 jobs are not being picked up" in text_of(client.get("/admin/jobs"))


def test_the_running_job_of_a_course_is_the_one_that_pages_follow(site):
    course = make_course(site)
    attempt = started(site, "sync_course", course_id=course.id)
    queue_job(site, "sync_course", course_id=course.id)

    assert status.latest_job(site, "sync_course", course.id).id == attempt.id
    leases.finish(site, attempt)
    assert status.latest_job(site, "sync_course", course.id).state == "waiting"


def test_a_paused_platform_is_named_until_a_job_is_retried(site, client):
    attempt = started(site, "sync_course", course_id=make_course(site).id)
    pauses.note_failure(site, attempt, timedelta(minutes=10))
    leases.postpone(site, attempt, "The LMS is busy.", timedelta(minutes=10))
    assert "“Sync course” keeps failing on Example LMS" in text_of(client.get("/admin/jobs"))

    after = client.post(f"/admin/jobs/{attempt.id}/retry", follow_redirects=True)

    assert "keeps failing" not in text_of(after)
