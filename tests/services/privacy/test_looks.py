import pytest

from courselight.roles import Role
from courselight.services.privacy.erasure import erase_course, erase_person
from courselight.services.privacy.looks import (
    ACT_NAMES,
    looks_at,
    read_log,
    record_act,
    record_look,
)
from courselight.store.tables.courses import Membership
from courselight.store.tables.looks import Act, Audience, AudienceMember, Look
from tests.support.factories import enrol, make_course, rows, viewer_of
from tests.support.populated import every_row
from tests.support.warnings import change


@pytest.fixture
def course(site):
    return make_course(site, title="Botany")


@pytest.fixture
def teacher(site, course):
    return viewer_of(site, enrol(site, course, Role.INSTRUCTOR, name="Tess Teacher"))


def log(site, search=""):
    return [(one.who, one.whom) for one in read_log(site, search, None, 99)]


def test_every_act_has_a_name():
    assert set(ACT_NAMES) == set(Act)


def test_repeats_within_an_hour_are_one_entry_but_each_download_counts(
    site, clock, course, teacher
):
    one, other = enrol(site, course).person_id, enrol(site, course).person_id
    for minutes in (0, 59, 2):
        clock.advance(minutes=minutes)
        record_look(site, teacher, Act.STUDENT_PAGE, one)
        record_look(site, teacher, Act.CLASS_LIST)
        record_look(site, teacher, Act.CLASS_FILE)
    record_look(site, teacher, Act.STUDENT_PAGE, other)
    acts = (Act.STUDENT_PAGE, Act.CLASS_LIST, Act.CLASS_FILE)
    assert [len(rows(site, Look, act=act)) for act in acts] == [3, 2, 3]
    assert len(rows(site, Audience)) == 1


def test_a_list_concerns_those_who_were_in_sight_at_the_time(site, course):
    limited = enrol(site, course, Role.ASSISTANT, groups=["a"], limited_to_groups=True)
    assistant = viewer_of(site, limited)
    first, second = (enrol(site, course, groups=[group]).person_id for group in "ab")
    record_look(site, assistant, Act.CLASS_LIST)
    change(site, Membership, {"person_id": first}, groups=["b"])
    change(site, Membership, {"person_id": second}, groups=["a"])
    late = enrol(site, course, groups=["b"]).person_id
    assert [len(looks_at(site, one)) for one in (first, second, late)] == [1, 0, 0]
    record_look(site, assistant, Act.CLASS_LIST)
    assert [len(looks_at(site, one)) for one in (first, second, late)] == [1, 1, 0]


def test_a_student_s_part_names_no_classmate_and_a_search_finds_both_sides(site, course, teacher):
    sam, kim = (enrol(site, course, name=name).person_id for name in ("Sam", "Kim"))
    for student_id in (sam, kim):
        record_look(site, teacher, Act.STUDENT_PAGE, student_id)
    record_look(site, teacher, Act.CLASS_LIST)
    assert [one.whom for one in looks_at(site, sam, course.id)] == ["2 people in sight", "Sam"]
    assert looks_at(site, sam, make_course(site).id) == []
    assert [len(log(site, search)) for search in ("kim", "tess", "botan", "%")] == [2, 3, 3, 0]


def test_erasing_either_person_keeps_the_entry_and_nothing_of_them(site, course, teacher):
    sam = enrol(site, course, name="Sam Student").person_id
    record_look(site, teacher, Act.STUDENT_PAGE, sam)
    record_look(site, teacher, Act.CLASS_LIST)
    erase_person(site, sam, "ada")
    gone = "Someone since erased"
    assert log(site) == [
        ("ada", gone),
        ("Tess Teacher", "1 person in sight"),
        ("Tess Teacher", gone),
    ]
    assert not rows(site, AudienceMember)
    erase_person(site, teacher.person_id, "ada")
    assert log(site) == [("ada", gone)] * 2 + [(gone, "1 person in sight"), (gone, gone)]
    assert not any("Sam Student" in row or "Tess" in row for _table, row in every_row(site))


def test_only_the_entry_for_its_erasure_outlives_a_course(site, course, teacher):
    sam = enrol(site, course).person_id
    record_look(site, teacher, Act.CLASS_LIST)
    with site.database.write() as session:
        record_act(site, session, Act.COURSE_EXPORTED, "ada", course_id=course.id)
    assert [one.who for one in looks_at(site, sam)] == ["ada", "Tess Teacher"]
    erase_course(site, course.id, "ada")
    (entry,) = read_log(site, "", None, 9)
    assert (entry.who, entry.what, entry.course) == ("ada", "Erased a course", "Botany")
