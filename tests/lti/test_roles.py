"""What each role may see after a real launch."""

import json

import pytest
from flask import jsonify, request

from courselight.demo.platform import INSTRUCTOR, LEARNER
from courselight.lti.course_roles import course_role
from courselight.lti.vocabulary import CLAIM
from courselight.roles import Role
from courselight.services.access import visible_students
from courselight.services.launch_sessions import find_visit
from courselight.services.moodle.access import access_of, save_token
from courselight.store.tables.courses import Course, Membership
from tests.support import moodle as fake
from tests.support.clients import text_of
from tests.support.factories import enrol, member, rows
from tests.support.jobs import run_due_jobs
from tests.support.lms import ASSISTANT, LIS, SYSTEM_ADMIN, claims_of, product, student, teacher

TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"


@pytest.mark.parametrize(
    ("uris", "role"),
    [
        ([INSTRUCTOR, ASSISTANT], Role.ASSISTANT),
        ([f"{ASSISTANT}Section"], Role.ASSISTANT),
        ([f"{LIS}membership/Instructor#Lecturer"], Role.INSTRUCTOR),
        ([f"{LIS}membership/Learner#Instructor"], Role.STUDENT),
        ([f"{LIS}membership#Mentor"], Role.OBSERVER),
        ([f"{LIS}membership#ContentDeveloper"], Role.DESIGNER),
        ([f"{LIS}institution/person#Instructor", f"{LIS}system/person#User"], Role.UNKNOWN),
        (["https://elsewhere.example/membership#Instructor"], Role.UNKNOWN),
    ],
)
def test_only_course_roles_count(uris, role):
    assert course_role(uris) is role


def test_institution_roles_give_a_learner_no_rights():
    titles = [f"{LIS}institution/person#{name}" for name in ("Administrator", "Instructor")]
    assert course_role([*titles, LEARNER]) is Role.STUDENT


def test_short_role_names_are_understood():
    assert [course_role([name]) for name in ("Instructor", "Learner")] == [
        Role.INSTRUCTOR,
        Role.STUDENT,
    ]


@pytest.fixture
def launch(app, site, lms):
    """Launches, and gives a function that says who the viewer is now."""

    def launching(claims):
        browser = app.test_client()
        path = lms.launch(browser, claims, follow=False).location
        course_id = int(path.split("/")[2])
        token = browser.get_cookie("courselight_session", path=f"/courses/{course_id}/").value
        return lambda: (visit := find_visit(site, token, course_id)) and visit.viewer

    return launching


def seen_by(site, viewer):
    with site.database.read() as session:
        return {
            one.person.subject
            for one in session.query(Membership).where(visible_students(session, viewer))
        }


@pytest.fixture
def sections(site, launch):
    launch(student("in-a", canvas_section_ids="1,11"))
    launch(student("in-b", canvas_section_ids="2"))
    enrol(site, rows(site, Course)[0], lms_id="unplaced")


@pytest.mark.parametrize(
    ("roles", "custom", "seen"),
    [
        ([INSTRUCTOR], {}, {"in-a", "in-b", "unplaced"}),
        ([INSTRUCTOR], {"canvas_section_restricted": True, "canvas_section_ids": "2"}, {"in-b"}),
        ([ASSISTANT], {"canvas_section_restricted": "false"}, {"in-a", "in-b", "unplaced"}),
        ([ASSISTANT], {"canvas_section_restricted": "true", "canvas_section_ids": 1}, {"in-a"}),
        ([ASSISTANT], {"canvas_section_restricted": "true"}, set()),
        ([ASSISTANT], {"canvas_section_restricted": "$Canvas.course.sectionRestricted"}, set()),
        ([f"{LIS}membership#Mentor"], {"canvas_section_ids": "1"}, set()),
        ([SYSTEM_ADMIN], {"canvas_section_restricted": "false"}, set()),
        ([LEARNER], {"canvas_section_ids": "1"}, set()),
    ],
)
def test_staff_see_only_their_own_students(site, launch, sections, roles, custom, seen):
    assert seen_by(site, launch(claims_of("viewer", *roles, **custom))()) == seen


def test_an_unenrolled_admin_gets_a_clear_page_and_is_no_student(site, lms, client):
    reply = lms.launch(client, claims_of("admin", SYSTEM_ADMIN, f"{LIS}system/person#User"))
    assert "Courselight is connected" in text_of(reply)
    assert not member(site, "admin").is_student
    assert client.get("/admin/").location.endswith("/sign-in")


@pytest.mark.parametrize(
    "claims", [claims_of("v", LEARNER, TEST_USER), student("v", canvas_student_view=True)]
)
def test_student_view_can_practise_and_counts_in_nothing(lms, client, launch, claims):
    assert "Nothing you do here counts" in text_of(lms.launch(client, claims))
    assert not launch(claims)().counts


@pytest.mark.parametrize("lms_product", ["moodle", "other"])
def test_a_teacher_who_switched_role_is_a_student_who_does_not_count(site, launch, lms_product):
    launch(teacher("t") | product(lms_product))
    switched = launch(student("t"))()
    assert (switched.role, switched.counts, seen_by(site, switched)) == (Role.STUDENT, False, set())
    assert launch(teacher("t"))().role is Role.INSTRUCTOR


def listed(subject, *roles):
    return {"user_id": subject, "roles": list(roles), "status": "Active"}


@pytest.mark.usefixtures("tool_url")
def test_on_moodle_the_roster_settles_who_teaches_assists_or_is_only_visiting(site, lms, launch):
    lms.members = [listed("t", "Instructor"), listed("tutor", "Learner"), listed("s", "Learner")]
    lms.members.append(listed("teaching-admin", "Instructor", f"{LIS}person#Administrator"))
    moodle = product("moodle") | lms.services()
    early_tutor = launch(teacher("tutor") | moodle)
    admin = launch(claims_of("teaching-admin", INSTRUCTOR, SYSTEM_ADMIN) | moodle)
    assert admin().role is Role.LMS_ADMIN
    run_due_jobs(site)
    assert (early_tutor().role, admin().role) == (Role.ASSISTANT, Role.INSTRUCTOR)

    manager = launch(teacher("manager") | moodle)
    run_due_jobs(site)
    assert (manager().role, seen_by(site, manager())) == (Role.LMS_ADMIN, set())
    assert seen_by(site, launch(teacher("tutor") | moodle)()) == set()
    assert seen_by(site, launch(teacher("t") | moodle)()) == {"s"}


def test_without_the_lti_roster_moodles_web_services_tell_teachers_from_visitors(site, lms, launch):
    def as_instructor(user):
        return launch(teacher(str(user), course=fake.COURSE) | product("moodle"))

    moodle = fake.Moodle()
    lms.app.post("/webservice/rest/server.php")(
        lambda: jsonify(moodle.answer(request.form["wsfunction"], request.form))
    )
    course = as_instructor(fake.TEACHER)().course
    save_token(site, access_of(site, lms.platform.id, course.deployment_id), moodle.token)
    moodle.enrolled.remove(fake.TUTOR)
    run_due_jobs(site, only=["sync_course"])

    moodle.enrolled.append(fake.TUTOR)
    manager, new_tutor = as_instructor(2), as_instructor(fake.TUTOR)
    assert seen_by(site, manager()) == seen_by(site, new_tutor()) == set()
    run_due_jobs(site, only=["sync_course"])
    assert (seen_by(site, manager()), seen_by(site, new_tutor())) == (set(), {"5", "6"})


@pytest.mark.usefixtures("tool_url")
def test_an_edited_link_does_not_lift_a_limit_that_the_roster_confirmed(site, lms, launch):
    limit = {"canvas_section_restricted": "true", "canvas_section_ids": "1"}
    lms.members = [listed("ta", ASSISTANT) | {"message": [{f"{CLAIM}custom": limit}]}]
    launch(claims_of("ta", ASSISTANT) | lms.services())
    run_due_jobs(site)
    edited = {"canvas_section_restricted": "false", "canvas_section_ids": "1,2"}
    viewer = launch(claims_of("ta", ASSISTANT, **edited))()
    assert (viewer.sees_whole_class, viewer.membership.groups) == (False, ["1"])


@pytest.mark.usefixtures("tool_url")
def test_a_teacher_taken_off_the_roster_loses_their_session(site, lms, launch):
    lms.members = [listed("s", "Learner")]
    viewer = launch(teacher("t") | lms.services())
    assert viewer()
    run_due_jobs(site)
    assert viewer() is None


@pytest.mark.parametrize(
    ("sample", "role"),
    [
        ("teacher", Role.INSTRUCTOR),
        ("student", Role.STUDENT),
        ("student-own-timezone", Role.STUDENT),
        ("admin", Role.LMS_ADMIN),
        ("teacher-switched-to-student", Role.STUDENT),
    ],
)
def test_launches_recorded_from_moodle(shared, launch, sample, role):
    claims = json.loads((shared / f"samples/moodle/lti/claims-resource-{sample}.json").read_text())
    ours = ("iss", "aud", "nonce", "iat", "exp", f"{CLAIM}deployment_id")
    viewer = launch({name: value for name, value in claims.items() if name not in ours})()
    assert (viewer.role, viewer.course.title) == (role, "Introduction to Biology")
    assert str(viewer.course.starts_at) == "2026-11-16 00:00:00+00:00"
    assert viewer.course.timezone == "UTC"
