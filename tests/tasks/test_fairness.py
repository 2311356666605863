"""An LMS that fails delays only its own courses."""

from collections import Counter
from threading import Event

import pytest

from courselight.errors import PassingError
from courselight.services.jobs import leases
from courselight.services.jobs.queue import retry_now
from courselight.services.sync.schedule import queue_due_syncs
from courselight.tasks.crew import Crew
from courselight.tasks.queues import Queue
from courselight.tasks.registry import JOB_KINDS, load_handlers
from courselight.tasks.turns import Turns
from tests.support.factories import make_course, make_deployment
from tests.support.jobs import queue_job, run_due_jobs, stored_jobs
from tests.support.servers import wait_until


def queue_courses(site, kind, number, deployment=None):
    deployment = deployment or make_deployment(site)
    courses = [make_course(site, deployment).id for _ in range(number)]
    for course_id in courses:
        queue_job(site, kind, course_id=course_id)
    return courses


@pytest.fixture
def failing(kind):
    """The courses whose `sync` fails."""
    courses = set()

    @kind(max_attempts=99)
    def sync(site, course_id):
        if course_id in courses:
            raise PassingError("It did not answer in time.")

    return courses


def attempts_made(site):
    return len(run_due_jobs(site, tolerate_failures=True))


def test_grades_syncs_analyses_and_training_have_a_queue_each():
    load_handlers()
    kinds = ["grade_course", "sync_course", "analyse_course", "adapt_warning_model"]

    assert [JOB_KINDS[name].queue for name in kinds] == list(Queue)


def test_two_hanging_platforms_leave_threads_for_a_third(site, kind):
    answer = Event()

    @kind(queue=Queue.SYNC)
    def sync(site, course_id):
        if course_id not in healthy:
            answer.wait(30)

    crew, healthy = Crew(site, Queue.SYNC), []
    for _ in range(2):
        queue_courses(site, "sync", 9)
        crew.start_ready_jobs()
    healthy += queue_courses(site, "sync", 5)
    crew.start_ready_jobs()
    try:
        wait_until(lambda: len(stored_jobs(site, state="done")) == 5, seconds=20)
        held = Counter(job.platform_id for job in stored_jobs(site, state="running"))
        assert sorted(held.values()) == [2, 4]
    finally:
        answer.set()
    wait_until(lambda: len(stored_jobs(site, state="done")) == 23, seconds=20)
    crew.stop()


def test_platforms_and_kinds_take_turns_on_one_thread(site, clock):
    large = make_deployment(site)
    backlog = queue_courses(site, "analyse", 3, large)
    clock.advance(seconds=1)
    upload = queue_courses(site, "read_upload", 1, large)
    clock.advance(seconds=1)
    elsewhere = queue_courses(site, "analyse", 1)

    turns = Turns(site, leases.EVERY_KIND, threads=1)
    order = [job.course_id for job in iter(lambda: turns.claim([]), None)]

    assert order == [backlog[0], *upload, *elsewhere, *backlog[1:]]


def test_a_failing_platform_is_paused_then_tried_with_one_course_until_it_recovers(
    site, clock, failing
):
    failing.update(queue_courses(site, "sync", 10))
    healthy = queue_courses(site, "sync", 2)

    assert attempts_made(site) == 3 + 2
    assert [job.course_id for job in stored_jobs(site, state="done")] == healthy
    tried = []
    for seconds in (29, 1, 59, 1):
        clock.advance(seconds=seconds)
        tried.append(attempts_made(site))
    assert tried == [0, 1, 0, 1]

    failing.clear()
    clock.advance(minutes=2)
    probe = leases.claim_next(site)
    assert leases.claim_next(site) is None
    leases.finish(site, probe)
    assert attempts_made(site) == 9


def test_one_broken_course_pauses_no_other(site, clock, failing):
    deployment = make_deployment(site)
    failing.update(queue_courses(site, "sync", 1, deployment))
    for _ in range(4):
        clock.advance(hours=1)
        assert attempts_made(site) == 1

    queue_courses(site, "sync", 1, deployment)

    assert attempts_made(site) == 1


def test_failing_syncs_hold_back_no_grade_and_retry_lifts_their_pause(site, kind, failing):
    @kind()
    def grade(site, course_id):
        pass

    deployment = make_deployment(site)
    failing.update(queue_courses(site, "sync", 5, deployment))
    queue_courses(site, "grade", 1, deployment)
    assert run_due_jobs(site, tolerate_failures=True) == ["sync"] * 3 + ["grade"]

    failing.clear()
    retry_now(site, stored_jobs(site)[0].id)

    assert attempts_made(site) == 3


def test_a_platform_that_asks_for_a_rest_gets_it_at_once(site, clock, kind):
    @kind()
    def throttled(site, course_id):
        raise PassingError("Slow down.", retry_after=600)

    queue_courses(site, "throttled", 3)

    assert attempts_made(site) == 1
    clock.advance(minutes=9)
    assert attempts_made(site) == 0
    clock.advance(minutes=1)
    assert attempts_made(site) == 1


def test_courses_that_never_get_synced_do_not_fill_the_batch_of_another_platform(site):
    stuck = queue_courses(site, "sync_course", 3)
    other = make_course(site)

    queue_due_syncs(site, most=3)

    assert [job.course_id for job in stored_jobs(site)] == [*stuck, other.id]
