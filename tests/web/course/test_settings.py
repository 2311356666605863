import pytest

from courselight.roles import Role
from courselight.services.features import Feature, set_site_features
from courselight.services.questions.bank import list_topics
from courselight.store.tables.courses import Course, Membership
from tests.support.clients import client_of, form_in, page_of, text_of
from tests.support.factories import enrol, make_course, member, rows, viewer_of
from tests.support.lms import student, teacher
from tests.support.questions import fill_topic

FROM_CANVAS = {
    "canvas_term_start_at": "2027-01-11 00:00:00 -0700",
    "canvas_course_end_at": "2027-04-30T23:59:00-06:00",
    "person_address_timezone": "America/Denver",
}
FORM = {"starts_on": "2027-01-11", "timezone": "Europe/Madrid", "features": ["practice"]}


@pytest.fixture
def course(site):
    return make_course(site)


@pytest.fixture
def instructor(app, site, course):
    return client_of(app, enrol(site, course, Role.INSTRUCTOR))


def test_the_first_launch_opens_a_form_filled_in_from_the_lms(site, lms, client):
    page = page_of(lms.launch(client, teacher(**FROM_CANVAS)))
    assert page.h1.text == "Set up this course"
    assert [page.find(id=name)["value"] for name in ("starts_on", "ends_on")] == [
        "2027-01-11",
        "2027-04-30",
    ]
    assert page.select_one("#timezone [selected]")["value"] == "America/Denver"


@pytest.mark.parametrize("offset", ["+13:00", "+01:00", "-08:00"])
def test_moodles_dates_are_its_own_days_though_it_names_no_zone(lms, client, offset):
    from_moodle = {
        "coursesection_timeframe_begin": f"2026-11-09T00:00:00{offset}",
        "coursesection_timeframe_end": f"2027-03-01T00:00:00{offset}",
        "person_address_timezone": "99",
    }
    page = page_of(lms.launch(client, teacher(**from_moodle)))
    assert [field["value"] for field in page.select("[type=date]")] == ["2026-11-09", "2027-02-28"]


def test_once_set_up_launches_skip_the_form_and_leave_its_values(site, lms, client):
    lms.launch(client, teacher(**FROM_CANVAS))
    [course] = rows(site, Course)
    client.post(f"/courses/{course.id}/settings/", data=form_in(client, course, **FORM))
    assert "/settings" not in lms.launch(client, teacher(**FROM_CANVAS)).request.path
    [course] = rows(site, Course)
    assert (str(course.starts_at), course.ends_at) == ("2027-01-10 23:00:00+00:00", None)


def test_a_students_own_zone_is_not_the_courses(site, lms, client):
    lms.launch(client, student(person_address_timezone="Asia/Tokyo"))
    assert rows(site, Course)[0].timezone == "UTC"


def test_saved_settings_come_back_as_they_were_entered(site, course, instructor):
    form = FORM | {"ends_on": "2027-03-28", "holiday_weeks": ["2027-02-17"]}
    page = page_of(
        instructor.post(f"/courses/{course.id}/settings/", data=form, follow_redirects=True)
    )
    assert page.find(id="ends_on")["value"] == "2027-03-28"
    assert str(rows(site, Course)[0].last_day) == "2027-03-28"
    assert [box["value"] for box in page.select("[checked]")] == ["2027-02-15", "practice"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"ends_on": "2027-01-10"}, "last day is before the first"),
        ({"starts_on": "0027-01-11"}, "year of 0027-01-11 looks wrong"),
        ({"ends_on": "9999-12-31"}, "looks wrong"),
        ({"starts_on": ""}, "First day"),
        ({"timezone": "../../etc/passwd"}, "Choose a time zone"),
    ],
)
def test_bad_settings_are_named_and_change_nothing(site, course, instructor, change, message):
    reply = instructor.post(f"/courses/{course.id}/settings/", data=FORM | change)
    assert (reply.status_code, message in text_of(reply)) == (400, True)
    assert rows(site, Course)[0].starts_at == course.starts_at


def test_a_feature_that_the_admin_had_off_comes_back_as_the_instructor_left_it(
    site, course, instructor
):
    set_site_features(site, [Feature.PRACTICE])
    instructor.post(f"/courses/{course.id}/settings/", data=FORM | {"features": []})
    set_site_features(site, list(Feature))
    features = viewer_of(site, rows(site, Membership)[0]).features
    assert (Feature.WARNINGS in features, Feature.PRACTICE in features) == (True, False)


def test_an_instructor_can_leave_someone_out_and_take_them_back(site, course, instructor):
    auditor = enrol(site, course, lms_id="auditor", was_staff=True)
    for correction, counted in (("a_student", True), ("not_a_student", False)):
        instructor.post(
            f"/courses/{course.id}/settings/people/{auditor.person_id}",
            data={"correction": correction},
        )
        assert member(site, "auditor").is_student is counted


def test_only_someone_who_sees_the_whole_class_can_open_it_to_an_assistant(
    app, site, course, instructor
):
    assistant = enrol(site, course, Role.ASSISTANT, lms_id="ta", groups=["a"])
    limited = client_of(
        app, enrol(site, course, Role.INSTRUCTOR, groups=["a"], limited_to_groups=True)
    )
    path = f"/courses/{course.id}/settings/people/{assistant.person_id}"
    assert limited.post(path, data={"correction": "whole_class"}).status_code == 403
    instructor.post(path, data={"correction": "whole_class"})
    assert viewer_of(site, member(site, "ta")).sees_whole_class


def test_a_copy_gets_questions_and_settings_and_no_student(site, lms, client):
    lms.launch(client, teacher(person_address_timezone="Asia/Tokyo"))
    lms.launch(client, student())
    fill_topic(site, rows(site, Course)[0], 3)
    lms.launch(client, teacher(course="copy", context_id_history="c1"))
    original, copy = sorted(rows(site, Course), key=lambda course: course.id)
    for _ in range(2):
        client.post(f"/courses/{copy.id}/settings/copy/{original.id}", data=form_in(client, copy))
    with site.database.read() as session:
        assert [topic.question_count for topic in list_topics(session, copy.id)] == [3]
    assert rows(site, Course, id=copy.id)[0].timezone == "Asia/Tokyo"
    assert [one.role for one in rows(site, Membership, course_id=copy.id)] == [Role.INSTRUCTOR]


def test_an_instructor_can_copy_their_own_course_though_the_lms_names_no_original(
    site, lms, client
):
    lms.launch(client, teacher("t"))
    lms.launch(client, student("t", course="attended"))
    lms.launch(client, teacher("colleague", course="theirs"))
    for course in rows(site, Course):
        fill_topic(site, course, 3)
    page = page_of(lms.launch(client, teacher("t", course="imported")))
    [form] = page.select("[action*='/copy/']")
    assert "Copy from Course c1" in form.text
    [copy] = rows(site, Course, context_id="imported")
    reply = client.post(form["action"], data=form_in(client, copy), follow_redirects=True)
    assert "3 questions" in text_of(reply)


def test_naming_a_strangers_course_as_the_original_opens_nothing(site, lms, client):
    lms.launch(client, teacher("owner"))
    reply = lms.launch(client, teacher("stranger", course="mine", context_id_history="c1"))
    assert "Copy from" not in text_of(reply)
    theirs, mine = sorted(rows(site, Course), key=lambda course: course.id)
    assert (
        client.post(
            f"/courses/{mine.id}/settings/copy/{theirs.id}", data=form_in(client, mine)
        ).status_code
        == 404
    )
