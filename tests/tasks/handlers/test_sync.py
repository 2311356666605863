from datetime import timedelta

from sqlalchemy import update

from courselight.services.sources import connect_source
from courselight.services.sync.schedule import queue_due_syncs
from courselight.store.tables.courses import Course
from tests.support.bundles import write_bundle
from tests.support.factories import make_course, make_deployment
from tests.support.jobs import queue_job, run_due_jobs, stored_jobs


def waiting(site, kind="sync_course"):
    return [job.course_id for job in stored_jobs(site, kind=kind, state="waiting")]


def refresh(site):
    """Gives the courses that were due, having synced them."""
    queue_job(site, "refresh_courses")
    run_due_jobs(site, only=["refresh_courses"])
    due = waiting(site)
    run_due_jobs(site, only=["sync_course"])
    return due


def test_active_courses_are_synced_once_in_each_interval(site, clock):
    course, long_ago = make_course(site), site.now() - timedelta(weeks=20)
    make_course(site, starts_at=long_ago, ends_at=long_ago)
    make_course(site, replayed_at=long_ago)
    make_course(site, make_deployment(site, enabled=False))
    assert refresh(site) == waiting(site, "analyse_course") == [course.id]
    assert refresh(site) == []
    clock.advance(minutes=site.settings.refresh_minutes)
    assert refresh(site) == [course.id]
    with site.database.write() as session:
        session.execute(update(Course).values(timezone="Asia/Tokyo"))
    assert refresh(site) == [course.id]


def test_the_queue_stays_bounded_while_workers_lag(site):
    deployment = make_deployment(site)
    courses = [make_course(site, deployment).id for _ in range(3)]
    for _tick in range(2):
        queue_due_syncs(site, most=2)
    assert waiting(site) == courses[:2]


def test_one_bad_course_fails_its_own_job_alone(site, tmp_path):
    bad, good = make_course(site), make_course(site)
    for course, name in ((bad, "GEO"), (good, "BIO")):
        settings = {"folder": write_bundle(tmp_path / "bundle"), "course": name}
        connect_source(site, course.id, "bundle", settings)
    run_due_jobs(site, only=["sync_course"], tolerate_failures=True)
    failed, done = stored_jobs(site, kind="sync_course")
    assert (failed.state, done.state) == ("failed", "done")
    assert 'no course "GEO"' in failed.error
