from datetime import timedelta

import pytest
from sqlalchemy import select

from courselight.records.members import Member
from courselight.roles import Role
from courselight.services.access import is_unlimited
from courselight.services.courses.roster import apply_roster
from courselight.store.tables.courses import Membership, Person
from tests.support.factories import enrol, make_course


@pytest.fixture
def course(site):
    return make_course(site)


def apply(site, course, *members, complete=True):
    with site.database.write() as session:
        apply_roster(site, session, course, members, complete=complete, now=site.now())
        return dict(session.execute(select(Person.lms_id, Membership).join(Membership)).all())


def student(lms_id, **facts):
    return Member(lms_id=lms_id, role=Role.STUDENT, **facts)


def test_only_a_complete_roster_lets_people_go_and_they_may_return(site, course, clock):
    apply(site, course, student("ada"), student("bo"))
    assert apply(site, course, student("ada"), complete=False)["bo"].left_at is None
    assert apply(site, course)["bo"].left_at is None
    left = apply(site, course, student("ada"))["bo"].left_at
    assert left == site.now()
    clock.advance(days=1)
    assert apply(site, course, student("bo", active=False))["bo"].left_at == left
    assert apply(site, course, student("bo", active=None))["bo"].left_at == left
    assert apply(site, course, student("bo"))["bo"].left_at is None


def test_student_view_stays_though_no_roster_lists_it(site, course):
    enrol(site, course, lms_id="test", test_user=True)
    enrol(site, course, Role.INSTRUCTOR, lms_id="former")
    after = apply(site, course, student("ada"))
    assert (after["test"].left_at, after["former"].left_at) == (None, site.now())


def test_a_roster_never_makes_a_student_of_someone_known_not_to_be(site, course):
    enrol(site, course, Role.ASSISTANT, lms_id="tutor")
    enrol(site, course, lms_id="auditor", excluded=True)
    enrol(site, course, lms_id="test", test_user=True)
    listed = (student(name, test_user=False) for name in ("tutor", "auditor", "test", "ada"))
    assert [name for name, one in apply(site, course, *listed).items() if one.is_student] == ["ada"]


def test_what_a_source_does_not_say_stays_as_it_was(site, course):
    visit = site.now() - timedelta(days=1)
    apply(site, course, student("7", groups=["a"], enrolled_at=visit, last_access_at=visit))
    older = Member(subject="uuid", lms_id="7", last_access_at=visit - timedelta(days=1))
    (ada,) = apply(site, course, older).values()
    assert (ada.role, ada.groups) == (Role.STUDENT, ["a"])
    assert ada.enrolled_at == ada.last_access_at == visit


def test_someone_listed_for_each_section_is_in_those_that_they_have_not_left(site, course):
    sections = [student("ada", groups=[name], active=name != "c") for name in "abc"]
    ada = apply(site, course, *sections)["ada"]
    assert (ada.groups, ada.left_at) == (["a", "b"], None)


def test_an_enrolment_that_ends_later_has_not_ended(site, course):
    ada = student("ada", left_at=site.now() + timedelta(days=1))
    assert apply(site, course, ada)["ada"].left_at is None


def test_a_roster_lifts_the_lmss_limit_on_an_assistant_but_not_an_instructors(site, course):
    enrol(site, course, Role.ASSISTANT, lms_id="by-lms", limited_to_groups=True)
    enrol(site, course, Role.ASSISTANT, lms_id="by-hand", limited_by_instructor=True)
    free = (Member(lms_id=name, limited_to_groups=False) for name in ("by-lms", "by-hand"))
    after = apply(site, course, *free)
    assert (is_unlimited(after["by-lms"]), is_unlimited(after["by-hand"])) == (True, False)
