import json

import pytest

from courselight.errors import LastingError
from courselight.lti.vocabulary import CLAIM, ROSTER_SCOPE
from courselight.roles import Role
from courselight.store.tables.courses import Course, Membership
from courselight.store.tables.jobs import JobState
from tests.support.clients import text_of
from tests.support.factories import member, rows
from tests.support.jobs import queue_job, run_due_jobs, stored_jobs
from tests.support.lms import product, teacher

pytestmark = pytest.mark.usefixtures("tool_url")


@pytest.fixture
def course(site, lms, client):
    lms.members = [{"user_id": "t1", "roles": ["Instructor"]}]
    lms.members += [{"user_id": n, "roles": ["Learner"], "name": f"Learner {n}"} for n in range(7)]
    lms.launch(client, teacher() | lms.services())
    return rows(site, Course)[0]


def present(site):
    return len(rows(site, Membership, left_at=None))


def read_again(site, course, **options):
    queue_job(site, "read_roster", course_id=course.id)
    run_due_jobs(site, **options)


@pytest.mark.parametrize(
    "header",
    [
        '<{next}>; rel="next"',
        "<{next}>; rel=next",
        '<{url}/members>; rel="current",<{next}>; rel="next",<{url}/members>; rel="first"',
    ],
)
def test_every_page_is_read_and_shown(site, lms, client, course, header):
    lms.page_size, lms.link_header = 3, header
    run_due_jobs(site)
    assert [call.args.get("cursor") for call in lms.calls("/members")] == [None, "From3", "From6"]
    assert "Learner 6" in text_of(client.get(f"/courses/{course.id}/settings/people"))
    assert [call.form["scope"] for call in lms.calls("/lti/token")] == [ROSTER_SCOPE]


def test_someone_missing_or_inactive_has_left_and_can_return(site, lms, course):
    run_due_jobs(site)
    gone = lms.members.pop()
    lms.members[-1]["status"] = "Inactive"
    read_again(site, course)
    assert present(site) == 6
    lms.members.append(gone)
    read_again(site, course)
    assert present(site) == 7


def test_a_roster_that_breaks_off_makes_nobody_leave_and_is_retried(site, lms, course, clock):
    run_due_jobs(site)
    first_page = (
        {"members": lms.members[:1]},
        {"Link": f'<{lms.url}/members?cursor=From1>; rel="next"'},
    )
    lms.replies["/members"] = [first_page, ("", 503)]
    read_again(site, course, tolerate_failures=True)
    assert present(site) == 8
    assert "HTTP 503" in rows(site, Course)[0].roster_error
    clock.advance(hours=1)
    run_due_jobs(site, only=["read_roster"])
    assert rows(site, Course)[0].roster_error is None


@pytest.mark.parametrize("next_page", ["http://127.0.0.1:{port}/members", "{url}/members"])
def test_a_next_page_on_another_site_or_in_a_circle_is_not_followed(site, lms, course, next_page):
    link = next_page.format(url=lms.url, port=lms.url.rpartition(":")[2])
    lms.replies["/members"] = [({"members": []}, {"Link": f'<{link}>; rel="next"'})]
    with pytest.raises(LastingError):
        run_due_jobs(site)
    assert len(lms.calls("/members")) == 1
    assert stored_jobs(site, kind="read_roster")[0].state is JobState.FAILED


def test_a_token_is_kept_until_a_minute_before_it_expires(site, lms, course, clock):
    run_due_jobs(site)
    for minutes, tokens in ((58, 1), (1, 2)):
        clock.advance(minutes=minutes)
        read_again(site, course)
        assert len(lms.calls("/lti/token")) == tokens


def test_a_revoked_token_is_replaced_once(site, lms, course):
    run_due_jobs(site)
    lms.tokens.clear()
    read_again(site, course)
    assert (len(lms.calls("/lti/token")), len(lms.calls("/members"))) == (2, 3)


def test_two_clients_of_one_issuer_never_share_a_token(site, lms, client, course):
    run_due_jobs(site)
    lms.register(client_id="another school").launch(client, teacher() | lms.services())
    run_due_jobs(site)
    assert len({call.authorization.token for call in lms.calls("/members")}) == 2


def test_canvas_gives_ids_and_sections_of_students_who_never_launched(site, lms, client):
    custom = {"canvas_user_id": 41, "canvas_section_ids": "5,6"}
    lms.members = [
        {"user_id": "opaque", "roles": ["Learner"], "message": [{f"{CLAIM}custom": custom}]}
    ]
    lms.launch(client, teacher() | product("canvas") | lms.services())
    run_due_jobs(site)
    assert lms.calls("/members")[0].args["rlid"] == "c1"
    assert (member(site, "opaque").person.lms_id, member(site, "opaque").groups) == (
        "41",
        ["5", "6"],
    )


def test_the_roster_recorded_from_moodle(shared, site, lms, client):
    recorded = json.loads((shared / "samples/moodle/lti/nrps-members.json").read_text())
    lms.members = recorded["body"]["members"]
    lms.launch(client, teacher("4") | product("moodle") | lms.services())
    run_due_jobs(site)
    assert [member(site, one).role for one in "345"] == [
        Role.INSTRUCTOR,
        Role.ASSISTANT,
        Role.STUDENT,
    ]


def test_rosters_of_courses_in_use_are_read_on_a_schedule(site, lms, course, clock):
    run_due_jobs(site)
    for days, reads in ((1, 2), (90, 2)):
        clock.advance(days=days)
        queue_job(site, "refresh_rosters")
        run_due_jobs(site)
        assert len(lms.calls("/members")) == reads
