import pytest

from courselight.roles import Role
from courselight.services.recommendations import administration, schedule
from courselight.store.tables.recommendations import Listing, Scope
from tests.support.clients import client_of, page_of, text_of
from tests.support.factories import enrol, make_course, make_deployment, rows
from tests.support.recommendations import OTHERS, import_catalogue, work
from tests.support.site import sqlite_only


class Campus:
    def __init__(self, app, site):
        self.app, self.site = app, site
        self.deployment = make_deployment(site)
        self.course = self.course_of("S1", title="Statistics 1")
        self.ana = client_of(app, enrol(site, self.course, lms_id="ana"))
        self.url = f"/courses/{self.course.id}/next-courses"

    def course_of(self, lms_id, **columns):
        return make_course(self.site, self.deployment, lms_id=lms_id, **columns)

    def fill(self, **tables):
        import_catalogue(self.site, self.deployment.id, **tables)

    def id_of(self, lms_id):
        return rows(self.site, Listing, lms_id=lms_id, deployment_id=self.deployment.id)[0].id

    def shown(self, part="suggested", client=None):
        cards = page_of((client or self.ana).get(self.url)).select(f"#{part} > li")
        return {
            next(card.select_one(".course-title").stripped_strings): card.p and card.p.text
            for card in cards
        }

    def react(self, lms_id, reaction):
        return self.ana.post(f"{self.url}/{self.id_of(lms_id)}", data={"reaction": reaction})

    def link(self, course, lms_id, relation):
        teacher = client_of(self.app, enrol(self.site, course, Role.INSTRUCTOR))
        url = f"/courses/{course.id}/pathways/{self.id_of(lms_id)}"
        return teacher.post(url, data={"relation": relation}, follow_redirects=True)


@pytest.fixture
def campus(app, site):
    return Campus(app, site)


def test_a_student_gets_courses_with_a_reason_and_a_link(campus, site):
    campus.fill()
    pattern = "https://lms.example/course/view.php?id={course}"
    administration.set_rules(site, campus.deployment.id, Scope.OPEN, pattern)

    shown = campus.shown()

    assert len(shown) == 5
    assert next(iter(shown.items())) == ("Statistics 2", "Often taken after Statistics 1")
    link = page_of(campus.ana.get(campus.url)).select_one("#suggested a")["href"]
    assert link == "https://lms.example/course/view.php?id=S2"


@sqlite_only
def test_dismissing_everything_never_reaches_a_taken_ended_hidden_or_closed_course(campus, site):
    campus.fill()
    ids, seen = {one.title: one.lms_id for one in rows(site, Listing)}, set()
    while titles := campus.shown():
        for title in titles:
            seen.add(ids[title])
            campus.react(ids[title], "dismiss")

    assert seen == {"S2", "ALG", "GEO", "LOG", "NUM", "TOP", "OIL", "WAT"}
    assert "Nothing more to suggest" in text_of(campus.ana.get(campus.url))
    campus.react("S2", "undo")
    assert list(campus.shown()) == ["Statistics 2"]


def test_saving_a_course_brings_up_related_ones_at_once(campus):
    campus.fill()
    assert "Watercolour painting" not in campus.shown()

    campus.react("OIL", "save")

    assert list(campus.shown("saved")) == ["Oil painting"]
    assert campus.shown()["Watercolour painting"] == "Related to Oil painting, which you saved"


@sqlite_only
def test_dismissing_a_course_moves_related_ones_down(campus):
    campus.fill()
    campus.ana.post(f"{campus.url}/interests", data={"interest": ["Art", "Unknown"]})
    assert campus.shown()["Oil painting"] == "In Art, which you named as an interest"
    before = list(campus.shown()).index("Watercolour painting")

    campus.react("OIL", "dismiss")

    assert "Watercolour painting" not in list(campus.shown())[: before + 1]


@sqlite_only
def test_a_student_who_came_after_training_is_served_from_their_course(campus, app, site):
    campus.fill()
    newcomer = client_of(app, enrol(site, campus.course))

    assert campus.shown(client=newcomer)["Statistics 2"] == "Often taken after Statistics 1"


def test_staff_and_test_users_are_not_among_the_five_behind_a_reason(campus, site):
    second = campus.course_of("S2")
    enrol(site, second, Role.INSTRUCTOR, lms_id="other-0")
    enrol(site, second, lms_id="other-1", test_user=True)

    campus.fill()

    assert not any("taken" in reason for reason in campus.shown().values())


def test_pins_come_first_and_prerequisites_hold_a_course_back(campus):
    campus.fill()

    assert "Oil painting" in text_of(campus.link(campus.course, "OIL", "next"))
    second = campus.course_of("S2")
    campus.link(second, "S1b", "prerequisite")
    assert list(campus.shown())[:2] == ["Oil painting", "Statistics 2"]
    campus.link(second, "ALG", "prerequisite")

    assert campus.shown()["Oil painting"] == "Suggested by the instructor of Statistics 1"
    assert "Statistics 2" not in campus.shown()


@sqlite_only
def test_a_fourth_pin_is_refused_and_students_cannot_pin(campus):
    campus.fill()
    codes = [campus.link(campus.course, one, "next").status_code for one in ("ALG", "GEO", "LOG")]

    assert codes == [200] * 3
    assert "Remove one first" in text_of(campus.link(campus.course, "OIL", "next"))
    assert campus.ana.get(f"/courses/{campus.course.id}/pathways").status_code == 403


@sqlite_only
def test_another_deployments_catalogue_is_out_of_sight(campus, site):
    campus.fill(courses="course,title\nS1,One\nS2,Two\n", enrolments="")
    import_catalogue(site, make_deployment(site).id, enrolments=OTHERS + "S2,ana\n")
    [foreign] = rows(site, Listing, lms_id="OIL")

    assert campus.shown() == {"Two": "A course that you have not taken yet"}
    for unknown in (foreign.id, 999_999):
        reply = campus.ana.post(f"{campus.url}/{unknown}", data={"reaction": "save"})
        assert reply.status_code == 404


@sqlite_only
@pytest.mark.parametrize("courses", [None, "course\n", "course\nS1\n"])
def test_no_catalogue_an_empty_one_and_one_course_give_a_plain_page(campus, app, site, courses):
    if courses:
        campus.fill(courses=courses, enrolments="")
        schedule.refresh_all(site)
        work(site)
    teacher = client_of(app, enrol(site, campus.course, Role.INSTRUCTOR))

    assert page_of(campus.ana.get(campus.url)).select(".empty-state")
    assert teacher.get(f"/courses/{campus.course.id}/pathways").status_code == 200
