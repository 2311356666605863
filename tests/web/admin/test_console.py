from dataclasses import asdict

import pytest

from courselight.lti.vocabulary import CLAIM
from courselight.services import admins
from courselight.store.tables.courses import Course, Person
from courselight.store.tables.platforms import Deployment, Platform
from tests.support.clients import PASSWORD, admin_client, page_of, text_of
from tests.support.factories import make_course, rows
from tests.support.lms import Lms, student


@pytest.fixture
def console(app):
    return admin_client(app)


def form_of(lms, **changes):
    return {name: value for name, value in asdict(lms.details).items() if value} | changes


def test_an_lms_registered_by_hand_can_launch(site, serve, console, client):
    lms = Lms(site, serve)
    pasted = form_of(lms, jwks_url=f" {lms.details.jwks_url}\n", sites="https://Portal.example/x")
    assert "Registered" in text_of(
        console.post("/admin/platforms/", data=pasted, follow_redirects=True)
    )
    policy = lms.launch(client, student()).headers["Content-Security-Policy"]
    assert policy.endswith(f"frame-ancestors {lms.url} https://portal.example")


def test_plain_http_is_refused_and_the_form_keeps_what_was_typed(site, serve, console):
    form = form_of(Lms(site, serve), token_url="http://lms.example/token")
    reply = console.post("/admin/platforms/", data=form)
    assert (reply.status_code, "must be an https://" in text_of(reply)) == (400, True)
    assert page_of(reply).find(id="issuer")["value"] == form["issuer"]
    assert not rows(site, Platform)


@pytest.mark.parametrize(
    ("form", "issuer", "host"),
    [
        (
            {"site": "https://school.instructure.com/courses"},
            "canvas.instructure.com",
            "sso.canvaslms.com",
        ),
        (
            {"site": "https://school.beta.instructure.com"},
            "canvas.beta.instructure.com",
            "sso.beta.canvaslms.com",
        ),
        (
            {"site": "https://lms.example", "self_hosted": "on"},
            "canvas.instructure.com",
            "lms.example",
        ),
    ],
)
def test_canvas_needs_only_its_address_and_client_id(site, console, form, issuer, host):
    console.post("/admin/platforms/canvas", data=form | {"client_id": "17"})
    [platform] = rows(site, Platform)
    assert (platform.issuer, platform.product) == (f"https://{issuer}", "canvas")
    assert platform.jwks_url == f"https://{host}/api/lti/security/jwks"


def test_an_unknown_deployment_is_refused_until_approved_with_one_click(site, lms, console, client):
    claims = student() | {f"{CLAIM}deployment_id": "2:abc"}
    refused = lms.launch(client, claims)
    assert (refused.status_code, "not been approved yet" in text_of(refused)) == (403, True)
    assert not rows(site, Person)
    listed = page_of(console.get("/admin/platforms/")).select_one(".alert.warning")
    assert "Course c1" in listed.text
    console.post(listed.form["action"], data={"deployment_id": listed.button["value"]})
    assert lms.launch(client, claims).status_code == 200


@pytest.mark.parametrize(
    ("action", "form"), [("switch", {"enabled": "no"}), ("withdraw", {"deployment_id": "1"})]
)
def test_switching_off_ends_sessions_and_keeps_data(site, lms, console, client, action, form):
    page = lms.launch(client, student()).request.path
    pending = lms.launch_form(lms.log_in(client), student())
    console.post(f"/admin/platforms/{lms.platform.id}/{action}", data=form)
    assert client.get(page).status_code == 401
    assert client.post("/lti/launch", data=pending).status_code == 403
    assert len(rows(site, Course)) == 1


def test_removing_takes_the_name_and_deletes_only_that_platforms_data(site, lms, console, client):
    lms.launch(client, student())
    kept = make_course(site)
    remove = f"/admin/platforms/{lms.platform.id}/remove"
    assert console.post(remove, data={"confirm": "yes"}).status_code == 400
    console.post(remove, data={"confirm": lms.details.name})
    assert [course.id for course in rows(site, Course)] == [kept.id]
    assert (len(rows(site, Deployment)), rows(site, Person)) == (1, [])


def test_editing_changes_the_registration(site, lms, console):
    console.post(f"/admin/platforms/{lms.platform.id}", data=form_of(lms, name="<i>Renamed</i>"))
    assert "<i>Renamed</i>" in text_of(console.get("/admin/platforms/"))


def test_the_connection_check_runs_from_the_platforms_page(lms, console, tool_url):
    page = text_of(console.post(f"/admin/platforms/{lms.platform.id}/check"))
    assert "The LMS gave a token for every scope" in page


def test_courses_are_listed_with_their_students_and_can_be_searched(site, lms, console, client):
    lms.launch(client, student(course="100%"))
    make_course(site, title="Course 1000")
    [row] = page_of(console.get("/admin/courses/?search=100%25")).select("tbody tr")
    assert [cell.text.strip() for cell in row.select("th, td")][:3] == [
        "Course 100%",
        "Demo LMS",
        "1",
    ]


def test_a_feature_switched_off_for_the_site_is_off_in_courses(lms, console, client):
    console.post("/admin/settings/features", data={"features": []})
    assert "Nothing is switched on" in text_of(lms.launch(client, student()))


def test_admins_add_and_remove_each_other_but_not_themselves(site, console):
    [me] = admins.list_admins(site)
    weak = console.post("/admin/settings/admins", data={"username": "new", "password": "short"})
    assert "at least 12" in text_of(weak)
    console.post("/admin/settings/admins", data={"username": "new", "password": PASSWORD})
    token = admins.sign_in(site, "new", PASSWORD)
    console.post(f"/admin/settings/admins/{admins.find_admin(site, token).id}/remove")
    assert admins.find_admin(site, token) is None
    assert console.post(f"/admin/settings/admins/{me.id}/remove").status_code == 400


def test_changing_a_password_takes_the_old_one_and_ends_sessions(site, console):
    [me], new = admins.list_admins(site), "another long password"
    assert console.post("/admin/settings/password", data={"new": new}).status_code == 400
    console.post("/admin/settings/password", data={"current": PASSWORD, "new": new})
    assert console.get("/admin/").location == "/admin/sign-in"
    assert admins.sign_in(site, me.username, new)
