from datetime import timedelta

from courselight.store.tables.activity import CourseSync, Source
from tests.support.clients import admin_client, page_of, text_of
from tests.support.factories import make_course, make_deployment, stored
from tests.support.jobs import stored_jobs


def tried_just_now(site, title, hours_ago, error=None, kind="moodle_services", **columns):
    """`hours_ago` is when its source last succeeded."""
    course = make_course(site, title=title, **columns)
    stored(site, CourseSync(course_id=course.id, timezone="UTC", attempted_at=site.now()))
    succeeded_at = hours_ago and site.now() - timedelta(hours=hours_ago)
    source = {"kind": kind, "settings": {}, "succeeded_at": succeeded_at, "error": error}
    stored(site, Source(course_id=course.id, **source))
    return course


def test_only_courses_that_should_be_fresh_and_are_not_count_as_stale(site, app):
    long_ago = site.now() - timedelta(weeks=9)
    tried_just_now(site, "Failing", 13, "<b>Token</b> revoked.")
    tried_just_now(site, "Never worked", None, "No entry.")
    make_course(site, title="Never tried", created_at=long_ago)
    tried_just_now(site, "One miss", 7, "Busy.")
    tried_just_now(site, "Ended", 900, ends_at=long_ago)
    tried_just_now(site, "Switched off", 900, deployment=make_deployment(site, enabled=False))
    make_course(site, title="New")
    client = admin_client(app)

    everything = client.get("/admin/courses/")
    stale = client.get(page_of(everything).find("a", string="Show only stale courses")["href"])

    assert "3 courses are stale" in text_of(everything)
    assert len(page_of(everything).select("tbody tr")) == 7
    titles = [one.text for one in page_of(stale).select("tbody th")]
    assert titles == ["Failing", "Never worked", "Never tried"]
    assert "Last synced 13 hours ago. <b>Token</b> revoked." in text_of(stale)


def test_the_button_queues_one_sync(site, app):
    course, client = tried_just_now(site, "Failing", 13), admin_client(app)
    action = page_of(client.get("/admin/courses/")).select_one("tbody form")["action"]

    for _ in range(2):
        assert "will be synced" in text_of(client.post(action, follow_redirects=True))

    assert [(job.kind, job.course_id) for job in stored_jobs(site)] == [("sync_course", course.id)]
    assert client.post("/admin/courses/999/sync").status_code == 404
