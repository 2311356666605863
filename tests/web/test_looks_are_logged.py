"""Every page, opened by staff and by an admin: one that names a student must be in their log."""

from sqlalchemy import delete

from courselight.roles import Role
from courselight.services.access import Permission
from courselight.services.privacy.looks import looks_at
from courselight.store.tables.courses import Membership, Person
from courselight.store.tables.looks import Act, Look
from courselight.web.guards import CourseRule, for_course, shows
from tests.support.clients import admin_client, client_of
from tests.support.factories import enrol, make_course, rows
from tests.support.populated import populate
from tests.support.site import sqlite_only
from tests.support.warnings import change
from tests.web.test_access_rules import path_of, routes


@sqlite_only
def test_no_page_names_a_student_without_their_log_saying_so(app, site, tmp_path):
    course = populate(site, tmp_path)
    students = rows(site, Membership, course_id=course.id, role=Role.STUDENT)
    names = {one.person_id: f"Pupil{one.person_id}x" for one in students}
    for person_id, name in names.items():
        change(site, Person, {"id": person_id}, name=name)
    teacher, admin = client_of(app, enrol(site, course, Role.INSTRUCTOR)), admin_client(app)
    naming = set()
    for route, method, rule in routes(app, lambda rule: rule != "public"):
        if method != "GET":
            continue
        with site.database.write() as session:
            session.execute(delete(Look))
        client = teacher if isinstance(rule, CourseRule) else admin
        body = client.get(path_of(route, course.id)).get_data()
        for person_id, name in names.items():
            if name.encode() in body:
                naming.add(route.endpoint)
                assert looks_at(site, person_id), f"{route.endpoint}: see `shows` in web/guards.py"
    assert naming >= {
        *("warnings.this_week", "warnings.student", "warnings.export", "settings.people"),
        *("quizzes.export", "quizzes.student_result", "styles.staff.student"),
    }


@sqlite_only
def test_a_new_page_for_staff_is_logged_unless_it_says_that_it_names_nobody(app, site):
    guard = for_course(Permission.SEE_STUDENTS)
    pages = {
        "list": guard(lambda site, viewer: "names"),
        "one/<int:person_id>": guard(lambda site, viewer, person_id: ("a form's error", 400)),
        "totals": guard(shows(None)(lambda site, viewer: "no names")),
    }
    for path, view in pages.items():
        app.get(f"/courses/<int:course_id>/{path}", endpoint=path)(view)
    course = make_course(site)
    student, teacher = enrol(site, course), client_of(app, enrol(site, course, Role.INSTRUCTOR))
    outsider = enrol(site, make_course(site))
    for path in ("totals", f"students/{outsider.person_id}", "list", f"one/{student.person_id}"):
        teacher.get(f"/courses/{course.id}/{path}")
    client_of(app, student).get(f"/courses/{course.id}/list")
    assert [look.act for look in rows(site, Look)] == [Act.CLASS_LIST, Act.STUDENT_PAGE]
