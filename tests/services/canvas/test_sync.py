"""What a sync makes of a Canvas course."""

from datetime import timedelta

import polars as pl
import pytest

from courselight.errors import LastingError, PassingError
from courselight.records.streams import Stream
from courselight.services.canvas import credentials, settings
from courselight.services.sync.schedule import queue_due_syncs
from courselight.store.tables.courses import Membership, Person
from courselight.store.tables.grades import GradeColumn
from courselight.transport import Transport
from tests.support import factories
from tests.support.canvas import (
    ADMIN,
    ADMIN_TOKEN,
    CLIENT_SECRET,
    FORBIDDEN,
    NOT_FOUND,
    PRIVATE,
    STALL,
    TEACHER,
    THROTTLED,
    Canvas,
    clicks_of,
    everything_stored,
    source_of,
    stored,
    sync,
)
from tests.support.jobs import run_due_jobs
from tests.support.site import sqlite_only

pytestmark = sqlite_only


@pytest.fixture
def connected(canvas):
    canvas.page_size = 100
    canvas.install()
    canvas.connect()
    canvas.calls.clear()
    return canvas


def marks(records, learner, assessment="1"):
    theirs = records.submissions.filter(learner=learner, assessment=assessment)
    return theirs.sort("submitted_at").select("score", pl.col("released_at").is_not_null()).rows()


def current(records):
    return set(records.enrolments.filter(pl.col("left_at").is_null())["learner"])


@pytest.mark.parametrize("throttled", THROTTLED)
def test_both_forms_of_throttling_are_waited_out(connected, pauses, throttled):
    connected.replies["/enrollments"] = [throttled, throttled]
    assert current(sync(connected)) == {"11", "12", "13"}
    assert pauses == [2, 4]


def test_a_permission_403_is_not_taken_for_throttling(connected, pauses):
    connected.refused["/submissions"] = FORBIDDEN
    assert clicks_of(sync(connected)) == {"11": 3, "12": 2}
    assert pauses == []
    assert "does not let this account" in source_of(connected).lacks[Stream.SUBMISSIONS]


def test_throttling_that_does_not_end_fails_for_a_later_retry(connected, pauses):
    connected.refused["/modules"] = THROTTLED[0]
    with pytest.raises(PassingError, match="limiting"):
        sync(connected)


def test_requests_slow_down_before_the_quota_is_spent(connected, pauses):
    connected.quota = 60.5
    sync(connected)
    assert set(pauses) == {3.95}


def test_every_page_of_a_large_class_is_read(connected):
    connected.page_size, connected.assignments = 100, {}
    connected.refused["analytics/activity"] = NOT_FOUND  # or it takes a call for each
    for user in range(1000, 2800):
        connected.enrol(str(user))
    assert len(current(sync(connected))) == 1803
    assert source_of(connected).feeds[Stream.ROSTER].gap is None


def test_a_short_roster_is_reported_and_lets_nobody_go(connected):
    sync(connected)
    connected.course["total_students"] = 3
    connected.enrollments = [one for one in connected.enrollments if one["user_id"] != "13"]
    assert "13" in current(sync(connected))
    assert source_of(connected).gaps == ["Canvas listed 2 of its 3 students."]


def test_a_student_without_analytics_is_unknown_until_they_come(connected, clock):
    connected.replies["/users/11/activity"] = [NOT_FOUND]
    sync(connected)
    sync(connected)
    assert source_of(connected).gaps == ["Canvas gave no activity for 1 student on the roster."]
    assert source_of(connected).feeds[Stream.EVENTS].periods == []
    clock.advance(hours=12)
    assert clicks_of(sync(connected))["11"] == 3
    assert source_of(connected).gaps == []


def test_a_next_link_is_followed_whatever_it_looks_like(connected):
    elsewhere = f"{connected.url}/api/v1/courses/144/assignments?x=AbC%3D&page=bookmark:Zz1"
    first = {"id": 1, "name": "First", "points_possible": 20}
    connected.replies["/assignments"] = [([first], {"LINK": f"<{elsewhere}>; rel=next"})]
    assert dict(sync(connected).assessments.select("assessment", "title").rows()) == {
        "1": "First",
        "2": "Assignment 2",
    }


def test_a_token_never_follows_a_link_to_another_origin(connected, site, serve):
    other = Canvas(site, serve)
    connected.page_size, connected.next_origin = 2, other.url
    with pytest.raises(LastingError, match="another address"):
        sync(connected)
    assert other.calls == []


def test_pages_that_lead_in_a_circle_end_in_an_error(connected):
    connected.refused["/modules"] = ([], {"Link": '<modules?page=2>; rel="next"'})
    with pytest.raises(PassingError, match="circle"):
        sync(connected)


def test_a_mark_is_released_only_while_it_is_posted(connected, clock):
    connected.submit("13", "1", 5, posted=False)
    assert marks(sync(connected), "13") == [(25, False)]
    # Neither posting nor hiding moves `graded_at`.
    connected.submissions["13", "1"]["posted_at"] = clock.now
    assert marks(sync(connected), "13") == [(25, True)]
    connected.submissions["13", "1"]["posted_at"] = None
    assert marks(sync(connected), "13") == [(25, False)]
    connected.submissions["11", "1"]["posted_at"] = None
    assert marks(sync(connected), "11") == [(50, False), (75, False)]


def test_a_new_attempt_comes_with_the_next_sync(connected, clock):
    sync(connected)
    clock.advance(hours=1)
    connected.submit("12", "2", 30, at=connected.ago(minutes=5))
    assert marks(sync(connected), "12", "2") == [(100, True), (100, True)]


def test_work_on_paper_or_excused_is_not_missing_but_a_zero_for_nothing_is(connected):
    connected.submit("13", "1", 12, submitted_at=None)
    connected.submit("11", "2", 0, submitted_at=None, missing=True)
    connected.submit("13", "2", submitted_at=None, excused=True)
    records = sync(connected)
    assert marks(records, "13") == [(60, True)]
    assert marks(records, "11", "2") == []
    assert marks(records, "13", "2") == [(None, False)]


def test_marks_go_with_their_assignment_and_come_back_with_it(connected):
    connected.submit("13", "1", 2)
    assert marks(sync(connected), "13") == [(10, True)]
    connected.assignments["1"]["published"] = False
    assert marks(sync(connected), "13") == []
    connected.assignments["1"]["published"] = True
    assert marks(sync(connected), "13") == [(10, True)]


def test_weights_follow_the_assignment_groups(connected):
    connected.course["apply_assignment_group_weights"] = True
    connected.groups = [{"id": "1", "group_weight": 40}, {"id": "2", "group_weight": 60}]
    connected.assignments["2"]["points_possible"] = 60
    connected.assign("4", assignment_group_id="2")
    connected.assign("5", assignment_group_id="2", omit_from_final_grade=True)
    weights = dict(sync(connected).assessments.select("assessment", "weight").rows())
    assert weights == {"1": 10, "2": 30, "4": 60, "5": 0}


def test_our_own_columns_are_never_an_input(connected, site):
    factories.stored(site, GradeColumn(course_id=connected.ours.id, target="x", label="Practice"))
    link = {"url": f"{site.settings.origin}/lti/launch"}
    connected.assign("21", submission_types=["external_tool"], external_tool_tag_attributes=link)
    connected.assign("22", submission_types=["none"], name="Practice")
    connected.assign("23", submission_types=["none"], name="Practice, renamed")
    connected.assign("24", external_tool_tag_attributes={"url": "https://publisher.example/"})
    for key in ("21", "22", "23", "24"):
        connected.submit("13", key, 20, grader_id="-3")
    records = sync(connected)
    assert records.submissions.filter(learner="13")["assessment"].to_list() == ["24"]
    assert not {"21", "22"} & set(records.assessments["assessment"])


def test_a_sync_with_nothing_new_makes_seven_calls(connected, clock):
    sync(connected)
    connected.calls.clear()
    clock.advance(minutes=30)
    sync(connected)
    assert len(connected.calls) == 7


def test_a_round_asks_only_about_students_who_were_there(connected, clock):
    sync(connected)
    connected.calls.clear()
    clock.advance(hours=12)
    connected.click("13", connected.ago(hours=1))
    assert clicks_of(sync(connected))["13"] == 1
    asked = [path.partition("/analytics/")[2] for _, path, _ in connected.calls]
    assert list(filter(None, asked)) == ["activity", "users/13/activity"]
    (period,) = source_of(connected).feeds[Stream.EVENTS].periods
    assert period.end == clock.now - timedelta(hours=12)  # for Canvas's cache


def test_a_time_out_in_mid_page_keeps_what_came_and_the_next_sync_goes_on(connected, monkeypatch):
    for user in range(20, 35):
        connected.enrol(str(user))
        connected.click(str(user), connected.ago(days=2))
    connected.replies["/users/30/activity"] = [STALL]

    class Impatient(Transport):
        def request(self, method, url, **options):
            self._seconds = 0.2 if connected.replies["/users/30/activity"] and "/30/" in url else 30
            return super().request(method, url, **options)

    monkeypatch.setattr(credentials, "new_transport", Impatient)
    with pytest.raises(PassingError, match="in time"):
        sync(connected)
    assert "20" in clicks_of(stored(connected))
    assert source_of(connected).feeds[Stream.EVENTS].periods == []
    connected.calls.clear()
    assert len(clicks_of(sync(connected))) == 17
    assert not any("/users/20/" in path for _, path, _ in connected.calls)


def test_without_analytics_posts_remain_and_claim_no_time(connected):
    connected.refused["/analytics/activity"] = NOT_FOUND
    for minutes in (1, 2, 3):
        connected.post("13", "8", connected.ago(minutes=minutes), group="4")
    assert clicks_of(sync(connected)) == {"12": 1, "13": 3}
    assert source_of(connected).gaps[0].startswith("Only discussion posts are known.")
    assert source_of(connected).feeds[Stream.EVENTS].periods == []


def test_analytics_that_record_nothing_are_not_taken_for_idleness(connected):
    connected.topics.clear()
    connected.refused["/analytics/activity"] = ([], 200)
    assert sync(connected).activity.is_empty()
    assert "records no views" in source_of(connected).lacks[Stream.EVENTS]


def test_a_discussion_that_is_being_prepared_is_read_next_time(connected):
    connected.post("13", "8", connected.ago(days=1))
    connected.replies["/8/view"] = [("", 503)]
    assert "13" not in clicks_of(sync(connected))
    assert source_of(connected).partial
    assert clicks_of(sync(connected))["13"] == 1


def test_a_key_that_ignores_includes_still_gives_modules_and_latest_attempts(connected):
    connected.allows_includes = False
    records = sync(connected)
    assert records.items.filter(item="files/9")["section"].to_list() == ["Week 1"]
    assert marks(records, "11") == [(75, True)]


@pytest.mark.parametrize("allows_includes", [True, False])
def test_a_teacher_of_one_section_does_not_make_the_others_look_idle(connected, allows_includes):
    connected.allows_includes = allows_includes
    connected.enrollments[0] |= {"limit_privileges_to_course_section": True}
    connected.enrol("15", section="2")
    connected.launched("15")
    records = sync(connected)
    assert "15" in current(records)
    assert set(source_of(connected).lacks) == {Stream.SUBMISSIONS, Stream.EVENTS}


def test_the_roster_has_sections_and_knows_who_left(connected, site):
    connected.enrol("15", state="completed")
    assert current(sync(connected)) == {"11", "12", "13"}
    with site.database.read() as session:
        in_two = session.query(Membership).join(Person).filter_by(lms_id="11").one()
    assert in_two.groups == ["1", "2"]


def test_someone_who_is_only_invited_is_no_student_yet(connected):
    connected.enrol("15", state="invited")
    assert set(sync(connected).enrolments["learner"]) == {"11", "12", "13", "14"}
    assert source_of(connected).gaps == []


def test_work_that_is_set_for_some_students_has_no_deadline_for_all(connected):
    connected.assign("7", only_visible_to_overrides=True)
    connected.assign("8", only_visible_to_overrides=False, visible_to_everyone=False)
    assert set(sync(connected).assessments.drop_nulls("due_at")["assessment"]) == {"1", "2"}


@pytest.mark.parametrize(("own_dates", "weeks"), [(False, 6), (True, 20)])
def test_a_courses_own_dates_count_only_where_canvas_goes_by_them(canvas, own_dates, weeks):
    canvas.course["start_at"] = canvas.ago(weeks=20)
    canvas.course["restrict_enrollments_to_course_dates"] = own_dates
    canvas.install(admin_token=True, starts_at=None, set_up_at=None)
    assert sync(canvas).courses["start"].item() == canvas.ago(weeks=weeks)


def test_an_anonymous_discussion_is_not_asked_for(connected):
    connected.post("13", "8", connected.ago(days=2))
    connected.topics["8"]["anonymous_state"] = "full_anonymity"
    assert "13" not in clicks_of(sync(connected))
    assert source_of(connected).gaps == []


def test_students_of_a_concluded_course_have_not_left(connected):
    for one in connected.enrollments:
        one["enrollment_state"] = (
            one["enrollment_state"].replace("inactive", "x").replace("active", "completed")
        )
    assert current(sync(connected)) == {"11", "12", "13"}


def test_analytics_name_no_item_since_they_cannot_tell_what_was_only_viewed(connected):
    activity = sync(connected).activity
    assert set(activity.select("item", "kind").rows()) == {(None, None), (None, "discussion_topic")}


def test_page_views_name_the_clicks_that_analytics_count(canvas):
    canvas.install(admin_token=True, page_views=True)
    records = sync(canvas)
    assert clicks_of(records) == {"11": 3, "12": 2}
    assert set(records.activity["item"]) == {"pages/welcome", "discussion_topics/6"}


def test_what_a_teacher_can_edit_does_not_aim_the_admins_token(canvas, site, serve):
    other = Canvas(site, serve)
    canvas.install(admin_token=True, context_id="another", lms_id="144", lms_url=other.url)
    with pytest.raises(LastingError, match="lti_context_id:another"):
        sync(canvas)
    assert stored(canvas).enrolments.is_empty()
    assert other.calls == []


def test_an_imported_course_is_read_by_its_number(canvas):
    canvas.install(admin_token=True, context_id="past:144")
    assert current(sync(canvas)) == {"11", "12", "13"}


def test_a_course_from_a_bundle_is_not_looked_for_in_canvas(canvas):
    canvas.install(admin_token=True, page_views=True, context_id="bundle:144")
    canvas.calls.clear()
    sync(canvas)
    assert canvas.calls == []


def test_a_new_admins_token_makes_its_courses_due_at_once(canvas, site):
    canvas.install()
    sync(canvas)
    settings.set_admin_token(site, canvas.platform_id, ADMIN_TOKEN, page_views=False)
    queue_due_syncs(site)
    run_due_jobs(site, only=["sync_course"])
    assert current(stored(canvas)) == {"11", "12", "13"}


def test_a_teachers_consent_stands_in_when_the_admins_token_dies(canvas):
    canvas.install(admin_token=True)
    canvas.connect()
    sync(canvas)
    assert canvas.calls[-1][2] == ADMIN
    del canvas.access[ADMIN_TOKEN]
    sync(canvas)
    assert canvas.calls[-1][2] == TEACHER


def test_no_token_address_login_or_writing_is_stored_in_the_clear(canvas, site):
    canvas.install(admin_token=True, page_views=True)
    canvas.connect()
    sync(canvas)
    dump = everything_stored(site)
    assert "User 11" in dump
    secrets = [*PRIVATE, CLIENT_SECRET, *canvas.access, *canvas.grants]
    assert [secret for secret in secrets if secret in dump] == []
