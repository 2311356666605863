"""Every route, tried by every role, and with the ids of another course and registration."""

import re

import pytest
from werkzeug.routing import IntegerConverter

from courselight.roles import Role
from courselight.services.access import Permission
from courselight.services.features import set_site_features
from courselight.store.tables.platforms import Deployment
from courselight.web.guards import CourseRule, rule_of
from tests.support.clients import admin_client, client_of, session_token
from tests.support.factories import enrol, make_course, rows
from tests.support.populated import SECRET, every_row, populate
from tests.support.site import sqlite_only

# Written out here, apart from the code, so that widening either takes two changes.
PUBLIC = {
    "static",
    "health.healthz",
    "health.readyz",
    "health.metrics",
    "from_canvas.consent",
    "from_canvas.events",
    "images.show",
    "sign_in.form",
    "sign_in.submit",
    "stop_link.stop",
    "lti.launching.login",
    "lti.launching.launch",
    "lti.deep_linking.reply",
    "lti.registering.jwks",
    "lti.registering.canvas_json",
    "lti.registering.logo",
    "lti.registering.register",
}
STAFF = {Role.INSTRUCTOR, Role.ASSISTANT, Role.DESIGNER}
ALLOWED = {
    Permission.ENTER: set(Role),
    Permission.PRACTISE: {*STAFF, Role.STUDENT},
    Permission.SEE_OWN_PROGRESS: {Role.STUDENT},
    Permission.SEE_STUDENTS: {Role.INSTRUCTOR, Role.ASSISTANT},
    Permission.EDIT_QUESTIONS: STAFF,
    Permission.CONFIGURE: {Role.INSTRUCTOR},
}


def routes(app, wanted=lambda rule: isinstance(rule, CourseRule)):
    return [
        (route, method, rule_of(app, route.endpoint))
        for route in app.url_map.iter_rules()
        for method in sorted(route.methods - {"HEAD", "OPTIONS"})
        if wanted(rule_of(app, route.endpoint))
    ]


def path_of(route, course_id, row_id=1):
    def value(match):
        name = match[1]
        converter = route._converters[name]
        if name == "course_id":
            return str(course_id)
        if isinstance(converter, IntegerConverter):
            return str(row_id)
        return min(getattr(converter, "items", "x"))

    return re.sub(r"<(?:[^>]+:)?(\w+)>", value, route.rule)


def test_a_route_without_a_rule_is_refused(app):
    app.get("/forgotten", endpoint="forgotten")(lambda: "open to all")
    with pytest.raises(RuntimeError, match="forgotten has no access rule"):
        routes(app)


def test_only_the_listed_routes_are_public(app):
    assert {route.endpoint for route, *_ in routes(app, lambda rule: rule == "public")} == PUBLIC


@pytest.mark.parametrize("role", Role)
def test_each_role_opens_exactly_its_own_routes(app, site, role):
    course = make_course(site)
    client = client_of(app, enrol(site, course, role, limited_to_groups=False))
    for route, method, rule in routes(app):
        status = client.open(path_of(route, course.id, 999), method=method).status_code
        allowed = role in ALLOWED[rule.permission]
        assert status < 500, (method, route)
        assert status == 403 or allowed, (method, route)
        assert status not in (401, 403) or not allowed or method != "GET", route


@sqlite_only
def test_no_session_but_the_courses_own_opens_its_routes(app, site):
    course = make_course(site)
    neighbour = make_course(site, course_deployment(site, course))
    strangers = [app.test_client(), admin_client(app)] + [
        client_of(app, enrol(site, other, Role.INSTRUCTOR))
        for other in (neighbour, make_course(site))
    ]
    for route, method, _ in routes(app):
        for client in strangers:
            assert client.open(path_of(route, course.id), method=method).status_code == 401, route


@sqlite_only
@pytest.mark.parametrize("role", [Role.INSTRUCTOR, Role.STUDENT])
@pytest.mark.parametrize("same_registration", [True, False])
def test_ids_from_elsewhere_show_and_change_nothing(app, site, tmp_path, role, same_registration):
    theirs = populate(site, tmp_path)  # made first, so that its rows have the ids tried below
    before = every_row(site)
    deployment = course_deployment(site, theirs) if same_registration else None
    client = client_of(app, enrol(site, course := make_course(site, deployment), role))
    for route, method, _ in routes(app):
        for row_id in (1, 2) if len(route.arguments) > 1 else (1,):
            reply = client.open(
                path_of(route, course.id, row_id), method=method, follow_redirects=True
            )
            assert SECRET.encode() not in reply.data, (method, route)
            assert reply.status_code < 500, (method, route)
            if method == "GET" and any(
                name.endswith("_id") for name in route.arguments - {"course_id"}
            ):
                assert reply.status_code in (403, 404) or reply.history, route
    assert before <= every_row(site)


@sqlite_only
def test_no_lms_role_opens_the_admin_console(app, site):
    course = make_course(site)
    for role in (Role.INSTRUCTOR, Role.LMS_ADMIN):
        client = app.test_client()
        client.set_cookie("courselight_admin", session_token(site, enrol(site, course, role)))
        for route, method, _ in routes(app, lambda rule: rule == "admin"):
            assert client.open(path_of(route, 1), method=method).location == "/admin/sign-in", route


@sqlite_only
def test_nothing_is_changed_without_the_pages_own_token(app, site):
    course = make_course(site)
    clients = {role: client_of(app, enrol(site, course, role)) for role in Role}
    for route, method, rule in routes(app, lambda rule: rule != "public"):
        if method != "GET":
            client = (
                admin_client(app) if rule == "admin" else clients[min(ALLOWED[rule.permission])]
            )
            client.environ_base["HTTP_X_CSRF_TOKEN"] = "of another page"
            reply = client.open(path_of(route, course.id), method=method)
            assert (reply.status_code, "out of date" in reply.text) == (403, True), route


@sqlite_only
def test_a_feature_that_is_off_closes_its_routes(app, site):
    course = make_course(site)
    clients = {role: client_of(app, enrol(site, course, role)) for role in Role}
    set_site_features(site, [])
    guarded = [(route, method, rule) for route, method, rule in routes(app) if rule.feature]
    assert guarded
    for route, method, rule in guarded:
        reply = clients[min(ALLOWED[rule.permission])].open(
            path_of(route, course.id), method=method
        )
        assert (reply.status_code, "switched off" in reply.text) == (403, True), route


def course_deployment(site, course):
    return rows(site, Deployment, id=course.deployment_id)[0]
