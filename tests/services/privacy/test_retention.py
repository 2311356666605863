from datetime import timedelta

import pytest

from courselight.errors import InputError
from courselight.roles import Role
from courselight.services.privacy.inventory import Keeping
from courselight.services.privacy.looks import read_log, record_look
from courselight.services.privacy.retention import MONTHS, NOTICE, Period
from courselight.services.privacy.retention_settings import (
    coming_deletions,
    keep_course,
    overview,
    preview,
    set_period,
)
from courselight.services.privacy.retention_wording import course_retention, retention_in_words
from courselight.store.tables.activity import ActivityDay
from courselight.store.tables.courses import Course, Membership, Person
from courselight.store.tables.history import Origin, PastCourse
from courselight.store.tables.looks import Act, Audience, Look
from courselight.store.tables.privacy import Erasure
from courselight.store.tables.recommendations import (
    CourseCatalogue,
    ListedEnrolment,
    Listing,
    Ranking,
)
from courselight.store.tables.retention import DeletionNotice, Subject
from tests.support.factories import enrol, make_course, make_deployment, rows, stored, viewer_of
from tests.support.jobs import queue_job, run_due_jobs
from tests.support.mail import mail_server, with_mail
from tests.support.site import sqlite_only
from tests.support.warnings import change

YEAR = timedelta(days=366)


def old_course(site, deployment=None, ago=3 * YEAR, **columns):
    ended = site.now() - ago
    began = ended - timedelta(weeks=14)
    dates = dict.fromkeys(("starts_at", "set_up_at", "created_at"), began)
    return make_course(
        site, deployment, **dates | {"ends_at": ended, "launched_at": ended} | columns
    )


def past_term(site, deployment=None):
    unopened = {"launched_at": None, "set_up_at": None, "created_at": site.now()}
    course = old_course(site, deployment, **unopened)
    stored(site, PastCourse(course_id=course.id, origin=Origin.BUNDLE, imported_at=site.now()))
    enrol(site, course, outcome="pass")
    return course


def daily_job(site):
    queue_job(site, "apply_retention")
    run_due_jobs(site, only=["apply_retention", "expire_course", "delete_closed_course"])


def left(site):
    return {course.id for course in rows(site, Course)}


def test_by_default_no_course_is_ever_announced_or_deleted(site, clock):
    courses = {old_course(site).id, past_term(site).id}
    for _year in range(2):
        daily_job(site)
        clock.advance(days=4000)
    assert left(site) == courses
    assert not rows(site, DeletionNotice)


def test_a_course_goes_after_its_notice_with_the_people_who_are_in_no_other(site, clock):
    deployment = make_deployment(site)
    old, running = old_course(site, deployment, title="Old"), make_course(site, deployment)
    enrol(site, old)
    goes_on = enrol(site, old).person_id
    stored(site, Membership(course_id=running.id, person_id=goes_on, role=Role.STUDENT))

    assert [fate.course.id for fate in preview(site, Subject.COURSES, 24).courses] == [old.id]
    assert not rows(site, DeletionNotice)
    set_period(site, Subject.COURSES, 24)
    assert coming_deletions(site).first_at == site.now() + NOTICE
    clock.advance(days=NOTICE.days - 1)
    daily_job(site)
    assert left(site) == {old.id, running.id}
    clock.advance(days=1)
    daily_job(site)

    assert left(site) == {running.id}
    assert [person.id for person in rows(site, Person)] == [goes_on]
    assert [(one.who, one.course) for one in read_log(site, "", None, 9)] == [
        ("Courselight", "Old")
    ]
    assert not rows(site, Erasure), "a teacher may use the course again"


@sqlite_only
def test_a_course_that_fell_due_while_the_scheduler_was_down_still_gets_its_notice(site, clock):
    course = make_course(site)
    set_period(site, Subject.COURSES, 6)
    clock.advance(days=1000)
    daily_job(site)
    assert left(site) == {course.id}
    assert course_retention(site, course.id).earliest == site.now() + NOTICE


@sqlite_only
@pytest.mark.parametrize(
    "rescue",
    [
        lambda site, course: change(site, Course, {"id": course.id}, launched_at=site.now()),
        lambda site, course: keep_course(site, course.id, keep=True),
        lambda site, course: set_period(site, Subject.COURSES, 60),
        lambda site, course: set_period(site, Subject.COURSES, None),
    ],
    ids=["opened", "kept", "longer period", "no period"],
)
def test_a_course_can_be_saved_even_when_its_deletion_is_queued(site, clock, rescue):
    course = old_course(site)
    set_period(site, Subject.COURSES, 6)
    clock.advance(days=NOTICE.days)
    queue_job(site, "apply_retention")
    run_due_jobs(site, only=["apply_retention"])
    rescue(site, course)
    assert not overview(site).announced
    assert run_due_jobs(site, only=["expire_course"]) == ["expire_course"]
    daily_job(site)
    assert left(site) == {course.id}
    assert not rows(site, DeletionNotice)


@sqlite_only
def test_a_course_that_is_no_longer_kept_gets_a_whole_new_notice(site, clock):
    course = old_course(site)
    set_period(site, Subject.COURSES, 6)
    keep_course(site, course.id, keep=True)
    clock.advance(days=100)
    keep_course(site, course.id, keep=False)
    daily_job(site)
    assert [fate.announced_for for fate in overview(site).announced] == [site.now() + NOTICE]


def test_a_course_in_use_is_never_due(site):
    old_course(site, ends_at=site.now() + YEAR)
    old_course(site, launched_at=site.now())  # taught again, under its old dates
    old_course(site, ends_at=None, starts_at=site.now() + YEAR)
    old_course(site, ends_at=site.now().replace(year=9999))
    busy, idle = old_course(site, ends_at=None), old_course(site, ends_at=None)
    ids = {"course_id": busy.id, "person_id": enrol(site, busy).person_id}
    stored(site, ActivityDay(**ids, day=site.now().date(), clicks=1, packed="[]"))
    assert [fate.course.id for fate in preview(site, Subject.COURSES, 6).courses] == [idle.id]
    assert Period(min(MONTHS)).length > 2 * NOTICE


def test_past_terms_have_a_period_of_their_own_whose_preview_counts_what_models_lose(site):
    imported, taught = past_term(site), old_course(site)
    going = preview(site, Subject.PAST_TERMS, 12)
    assert ([fate.course.id for fate in going.courses], going.learnt_from) == ([imported.id], 1)
    set_period(site, Subject.COURSES, 12)
    assert [fate.course.id for fate in overview(site).announced] == [taught.id]


@sqlite_only
def test_instructors_are_told_once_with_the_date(site):
    site = with_mail(site)
    course = old_course(site)
    for role in (Role.INSTRUCTOR, Role.STUDENT):
        person_id = enrol(site, course, role).person_id
        change(site, Person, {"id": person_id}, email=f"{role}@example.edu")
    with mail_server(site) as mailbox:
        set_period(site, Subject.COURSES, 12)
        daily_job(site)
        run_due_jobs(site, only=["deliver_messages"])
    (mail,) = mailbox.mails
    day = site.now() + NOTICE
    assert "instructor@example.edu" in mail["To"]
    assert f"{day:%B} {day.day}, {day.year}" in mail.get_content()


def test_old_enrolments_go_after_the_notice_with_the_rankings_made_from_them(site, clock):
    within = {"deployment_id": make_deployment(site).id}
    stored(site, CourseCatalogue(**within))
    for name, ends_at in {"old": site.now() - 3 * YEAR, "new": site.now(), "open": None}.items():
        named = dict.fromkeys(("lms_id", "series", "title"), name)
        listing = stored(site, Listing(**within, **named, visible=True, ends_at=ends_at))
        stored(site, ListedEnrolment(listing_id=listing.id, learner=name))
        stored(site, Ranking(**within, learner=name, made_at=site.now(), packed="[]"))
    assert preview(site, Subject.ENROLMENTS, 24).rows == 1
    set_period(site, Subject.ENROLMENTS, 24)
    daily_job(site)
    assert len(rows(site, ListedEnrolment)) == 3
    assert Subject.ENROLMENTS in coming_deletions(site).shortened
    clock.advance(days=NOTICE.days)
    daily_job(site)
    for table in (ListedEnrolment, Ranking):
        assert {row.learner for row in rows(site, table)} == {"new", "open"}


def test_the_log_is_kept_for_a_year_and_a_shorter_period_waits_for_its_notice(site, clock):
    course = make_course(site)
    teacher = viewer_of(site, enrol(site, course, Role.INSTRUCTOR))
    for days in (150, 220):
        enrol(site, course)
        record_look(site, teacher, Act.CLASS_LIST)
        clock.advance(days=days)
    daily_job(site)
    assert len(rows(site, Look)) == len(rows(site, Audience)) == 1
    assert preview(site, Subject.LOG, 6).rows == 1
    set_period(site, Subject.LOG, 6)
    daily_job(site)
    assert rows(site, Look)
    clock.advance(days=NOTICE.days)
    daily_job(site)
    assert rows(site, Look) == rows(site, Audience) == []


@sqlite_only
def test_retention_is_worded_from_the_periods_in_force(site):
    course = make_course(site)
    words = retention_in_words(site)
    assert set(words) == set(Keeping)
    assert words[Keeping.WITH_COURSE] == "Kept until an admin erases it."
    assert words[Keeping.JOBS] == "Deleted after 7 days, or 30 days if the job failed."
    assert "21 hours" in words[Keeping.SESSIONS]
    set_period(site, Subject.COURSES, 18)
    assert "18 months after" in retention_in_words(site, course.id)[Keeping.WITH_COURSE]
    keep_course(site, course.id, keep=True)
    assert "chosen to keep" in retention_in_words(site, course.id)[Keeping.WITH_COURSE]
    for months in (0, -6, 1):
        with pytest.raises(InputError):
            set_period(site, Subject.COURSES, months)
