"""Every page, in every role, filled and empty, passes every check."""

from pathlib import Path
from types import SimpleNamespace

import pytest

from courselight.demo.catalogue import Catalogue, Character, Offering
from courselight.demo.lms import create_lms
from courselight.demo.platform import LtiPlatform
from courselight.lti.vocabulary import CLAIM
from courselight.roles import Role
from tests.accessibility.sampling import Page, pages_of, unlike
from tests.support.clients import admin_client, client_of, page_of
from tests.support.factories import enrol, make_course
from tests.support.lms import ABSENT, student, teacher
from tests.support.servers import free_port
from tests.support.site import sqlite_only
from tests.support.tour.submitting import fields_of
from tests.support.tour.walking import find_stops, walk


@pytest.fixture
def assert_accessible(audit, tour, serve):
    audit.page.goto(f"{serve(tour.app)}/admin/sign-in")

    def auditing(pages):
        assert pages
        for page in pages:
            audit.show(page.where, page.html)
        audit.assert_clean()

    return auditing


def signed_in(tour):
    return pages_of(stop for stop in tour.stops if stop.role != "public")


@pytest.mark.parametrize("readers", ["student", "staff", "admin"])
def test_a_site_in_full_use(tour, assert_accessible, readers):
    def readers_of(stop):
        return stop.role if stop.role in ("student", "admin", "public") else "staff"

    assert_accessible(unlike(pages_of(one for one in tour.stops if readers_of(one) == readers)))


@pytest.fixture
def new_site(app, site):
    """Its clients and their stops. One of its courses has not been set up yet."""
    course, raw = make_course(site), make_course(site, set_up_at=None)
    members = {
        "student": enrol(site, course),
        "instructor": enrol(site, course, Role.INSTRUCTOR),
        "first student": enrol(site, raw),
        "first instructor": enrol(site, raw, Role.INSTRUCTOR),
    }
    clients = {role: client_of(app, member) for role, member in members.items()}
    entrances = {role: [f"/courses/{member.course_id}/"] for role, member in members.items()}
    clients["admin"], entrances["admin"] = admin_client(app), ["/admin/"]
    return clients, find_stops(app, clients, entrances)


def refused_forms(clients, stops):
    """Each form that has fields, sent back for holding nothing that it can use."""
    tried = set()
    for stop in filter(lambda stop: stop.is_page, stops):
        for form in page_of(SimpleNamespace(text=stop.body)).select("main form[method=post]"):
            controls = form.select("select[name], textarea[name], input[name]:not([type=hidden])")
            action = form.get("action") or stop.url
            if controls and action not in tried:
                tried.add(action)
                fields = fields_of(form).to_dict(False) | {one["name"]: "" for one in controls}
                fields["do"] = "save"
                reply = clients[stop.role].post(action, data=fields)
                if reply.status_code >= 400:
                    yield Page("", f"{stop.role} posting to {action}", reply.text)


@sqlite_only
def test_a_new_site_and_its_refused_forms(tour, new_site, assert_accessible):
    clients, stops = new_site
    refused = list(refused_forms(clients, stops))
    silent = [
        page.where
        for page in refused
        if not page_of(SimpleNamespace(text=page.html)).select(
            "[role=alert]:not(:empty), [aria-invalid=true], .empty-state h1"
        )
    ]
    assert len(refused) > 15
    assert silent == []
    assert_accessible(unlike(pages_of(stops) + refused, audited=signed_in(tour)))


@sqlite_only
@pytest.mark.usefixtures("tool_url")
def test_the_ways_in_and_their_refusals(tour, app, site, lms, client, audit, assert_accessible):
    course = make_course(site)
    member, home = enrol(site, course), f"/courses/{course.id}"
    lms.launch(client, teacher())
    offer = lms.launch(client, teacher() | lms.deep_linking(accept_multiple=True))
    ticket = page_of(offer).select_one("[name=ticket]")["value"]
    stored = lms.login_fields({}) | {"lti_storage_target": "_parent"}
    storage = page_of(client.post("/lti/login", data=stored)).find(id="storage")
    launch = lms.launch_form(lms.login_in_url(storage.a["href"]), student())
    replies = {
        "deep linking": offer,
        "returning links": client.post("/lti/links", data={"ticket": ticket, "cancel": "yes"}),
        "reading state": app.test_client().post("/lti/launch", data=launch),
        "no cookies": app.test_client().post(
            "/lti/launch",
            data=launch | {"proof": storage["data-value"]},
            headers={"Origin": site.settings.origin},
        ),
        "outside a course": lms.launch(client, student() | {f"{CLAIM}context": ABSENT}),
        "a new window": app.test_client().post(
            "/lti/launch", data=lms.launch_form(lms.log_in(client), student())
        ),
        "a refused launch": client.get("/lti/launch"),
        "no session": app.test_client().get(f"{home}/"),
        "no permission": client_of(app, member).get(f"{home}/settings/"),
        "no such page": client.get("/nowhere"),
        "a wrong password": client.post("/admin/sign-in", data={"username": "a", "password": "b"}),
    }
    once = walk(tour.app, tour.clients["public"], "public", tour.cast.single_use_urls())
    pages = pages_of([*once, *(stop for stop in tour.stops if stop.role == "public")])
    pages += [Page("", name, reply.text) for name, reply in replies.items()]
    assert "Open in a new window" in replies["a new window"].text
    assert "data-session" in replies["no cookies"].text
    assert "did not come from a course" in replies["outside a course"].text
    # These scripts would leave the page at once, or after showing its hidden offer of a window.
    for script in ("go-on", "platform-storage"):
        audit.page.route(f"**/{script}.js*", lambda route: route.fulfill(body=""))
    pages += [
        page._replace(html=page.html.replace('class="stack" hidden', 'class="stack"'))
        for page in pages
        if 'id="no-storage"' in page.html
    ]
    assert_accessible(pages)


def test_the_demo_lms(audit, serve):
    """With a bundle's course, which has all that a simulated one has and a choice of week."""
    port, fictional = free_port(), Character("s1", "Teal Ferret (fictional)")
    offering = Offering("c", "Statistics", None, None, None, "UTC", 60, fictional, range(1, 9))
    tool = SimpleNamespace(
        catalogue=Catalogue(Path("bundle"), False, {"c": offering}),
        site=SimpleNamespace(settings=SimpleNamespace(origin="")),
        open_course=lambda offering, week: week,
        is_loading=lambda week: week == 1,
    )
    url = f"http://127.0.0.1:{port}"
    serve(create_lms(LtiPlatform(url, url), tool), port)
    audit.page.route("**/course/launch?*", lambda route: route.fulfill(body=""))
    for path in ("/", *(f"/course?id=c&role=instructor&week={week}" for week in (1, 2))):
        assert audit.page.goto(url + path).ok
        audit.check(path)
    audit.assert_clean()
