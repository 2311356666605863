import json
from datetime import timedelta

import pytest

from courselight.roles import Role
from courselight.services.knowledge.path import PathBasis, unopened_on_path
from courselight.store.tables.activity import ActivityDay, Item, Source
from courselight.store.tables.knowledge import CourseMap
from tests.support.factories import enrol, make_course, stored


class Classroom:
    def __init__(self, site, size=8):
        self.site, self.course = site, make_course(site)
        self.source = stored(site, Source(course_id=self.course.id, kind="bundle", settings={}))
        self.me, *self.others = (enrol(site, self.course) for _ in range(size))
        self.days = 0

    def add(self, item, opened_by, **columns):
        self.days += 1
        columns = {"title": item, "kind": "page", "visible": True, "position": self.days} | columns
        if item:
            place = {"course_id": self.course.id, "source_id": self.source.id}
            stored(self.site, Item(item=item, **place, **columns))
        with self.site.database.write() as session:
            session.add_all(
                ActivityDay(
                    course_id=self.course.id,
                    person_id=student.person_id,
                    day=(self.course.starts_at + timedelta(self.days)).date(),
                    clicks=1,
                    packed=json.dumps({"item": [item], "kind": [None], "count": [1]}),
                )
                for student in opened_by
            )

    def learn(self, path_items):
        unused = {"history_version": "", "lesson_version": "", "basis": {}, "openers": {}}
        learnt = {"checked_at": self.site.now(), "path_items": path_items}
        stored(self.site, CourseMap(course_id=self.course.id, **learnt, **unused))

    def unopened(self):
        with self.site.database.read() as session:
            return unopened_on_path(session, self.course, self.me.person_id, self.site.now())


@pytest.fixture
def room(site):
    return Classroom(site)


def test_without_history_it_offers_what_most_classmates_opened_latest_first(room):
    room.add("first", room.others, url="https://lms.example/1")
    room.add("read", [room.me, *room.others])
    room.add("rare", room.others[:4])
    room.add("hidden", room.others, visible=False)
    room.add("last", room.others[:5], visible=None, url="javascript:void(0)")

    assert [(item.title, item.url, item.basis) for item in room.unopened()] == [
        ("last", None, PathBasis.CLASSMATES),
        ("first", "https://lms.example/1", PathBasis.CLASSMATES),
    ]


def test_fewer_than_five_current_students_are_no_basis(site):
    room = Classroom(site, size=5)
    outsiders = [enrol(site, room.course, Role.INSTRUCTOR)]
    outsiders.append(enrol(site, room.course, left_at=site.now()))
    room.add("notes", room.others + outsiders)

    assert room.unopened() == []


def test_with_history_it_offers_what_those_who_passed_had_opened_by_this_week(room):
    room.add("a", room.others[:1], title="Slides")
    room.add("b", [], title=" SLIDES")
    room.add("c", [], title="Slides")
    room.add("d", room.others, title="Slides", kind="quiz")
    room.add("e", [], title="Perhaps hidden", visible=None)
    room.learn(
        {"page/slides/1": 2, "page/slides/2": 6, "page/slides/3": 9, "page/perhaps hidden/1": 1}
    )

    assert [(item.item, item.basis) for item in room.unopened()] == [
        ("b", PathBasis.PASSED),
        ("a", PathBasis.PASSED),
    ]


def test_clicks_without_items_make_nothing_look_unopened(room):
    room.add("notes", [])
    room.add(None, [room.me, *room.others])
    room.learn({"page/notes/1": 1})

    assert room.unopened() == []
