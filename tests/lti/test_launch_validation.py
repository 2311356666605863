"""Launches that pylti1p3, as shipped, gets wrong."""

import json
import logging
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import jwt
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sqlalchemy import select

from courselight.lti.signing import SigningKey
from courselight.lti.vocabulary import CLAIM
from courselight.services import platforms
from courselight.store.migrate import declared_schema
from courselight.store.tables.courses import Course, Person
from courselight.store.tables.platforms import Deployment
from courselight.web.app import create_app
from tests.support.clients import page_of, text_of
from tests.support.factories import rows
from tests.support.lms import ABSENT, Lms, student, teacher
from tests.support.site import sqlite_only


def with_proof_of(login, browser, other):
    name = f"courselight_login_{login['nonce']}"
    other.set_cookie(name, browser.get_cookie(name, path="/lti/launch").value)
    return other


def test_a_launch_works_once_even_with_its_cookie_kept(app, lms, client):
    login = lms.log_in(client)
    thief = with_proof_of(login, client, app.test_client())
    form = lms.launch_form(login, student())
    assert client.post("/lti/launch", data=form).status_code == 303
    for browser in (client, thief):
        replay = browser.post("/lti/launch", data=form)
        assert (replay.status_code, "already been used" in text_of(replay)) == (401, True)


def test_of_eight_posts_of_one_launch_at_once_exactly_one_gets_in(app, lms, client):
    login = lms.log_in(client)
    form = lms.launch_form(login, student())
    browsers = [with_proof_of(login, client, app.test_client()) for _ in range(8)]
    with ThreadPoolExecutor(8) as pool:
        replies = pool.map(lambda browser: browser.post("/lti/launch", data=form), browsers)
        assert sorted(reply.status_code for reply in replies) == [303] + [401] * 7


def test_a_whole_class_can_make_a_courses_first_launch_at_once(app, site, lms):
    subjects = [f"s{number // 2}" for number in range(12)]  # each of them in two tabs
    with ThreadPoolExecutor(6) as pool:
        replies = pool.map(lambda one: lms.launch(app.test_client(), student(one)), subjects)
        assert {reply.status_code for reply in replies} == {200}
    assert (len(rows(site, Course)), len(rows(site, Person))) == (1, 6)


def test_a_forged_token_does_not_use_up_the_real_launch(lms, client):
    login = lms.log_in(client)
    forger = SigningKey(lms.key.kid, SigningKey.generate().private)
    forged = client.post("/lti/launch", data=lms.launch_form(login, teacher(), key=forger))
    assert (forged.status_code, "bad_signature" in text_of(forged)) == (401, True)
    assert client.post("/lti/launch", data=lms.launch_form(login, student())).status_code == 303


def test_one_logins_state_does_not_pass_with_anothers_nonce(lms, client):
    first, second = lms.log_in(client), lms.log_in(client)
    form = lms.launch_form(second, student()) | {"state": first["state"]}
    assert "wrong_recipient: nonce" in text_of(client.post("/lti/launch", data=form))


def test_a_login_for_one_client_does_not_end_with_a_token_for_another(site, lms, client):
    platforms.register_platform(site, replace(lms.details, client_id="other"))
    reply = lms.launch(client, student() | {"aud": "other"})
    assert (reply.status_code, "wrong_recipient: aud" in text_of(reply)) == (401, True)


@pytest.mark.parametrize("public_url", [None, "https://tool.example"])
def test_another_browser_cannot_finish_a_login_even_behind_a_proxy(site, serve, public_url):
    site = replace(site, settings=site.settings.model_copy(update={"public_url": public_url}))
    app, lms = create_app(site), Lms(site, serve).register()
    login = lms.log_in(app.test_client())
    assert login["redirect_uri"] == f"{site.settings.origin}/lti/launch"
    stranger = app.test_client()
    stranger.set_cookie(f"courselight_login_{login['nonce']}", login["state"])
    reply = stranger.post("/lti/launch", data=lms.launch_form(login, student()))
    assert reply.status_code == 403
    assert page_of(reply).find("a", target="_blank")["href"].startswith("/lti/login?iss=")
    assert not rows(site, Person)


def test_a_proof_from_platform_storage_counts_only_when_our_own_page_posts_it(app, site, lms):
    fields = lms.login_fields({}) | {"lti_storage_target": "_parent"}
    page = page_of(app.test_client().post("/lti/login", data=fields))
    login = lms.login_in_url(page.find(id="next")["href"])
    form = lms.launch_form(login, student())
    victim = app.test_client()
    assert page_of(victim.post("/lti/launch", data=form)).find("form", id="storage")
    form["proof"] = page.find(id="storage")["data-value"]
    for origin, status in (("https://elsewhere.example", 403), (site.settings.origin, 200)):
        assert (
            victim.post("/lti/launch", data=form, headers={"Origin": origin}).status_code == status
        )


def test_a_login_lasts_ten_minutes(lms, client, clock):
    login = lms.log_in(client)
    clock.advance(minutes=10)
    reply = client.post("/lti/launch", data=lms.launch_form(login, student()))
    assert (reply.status_code, "This launch has expired" in text_of(reply)) == (401, True)


@sqlite_only
@pytest.mark.parametrize(
    ("issued", "expires", "verdict"),
    [
        (0.15, 60, None),
        (55, 115, None),
        (-110, -50, None),
        (300, 360, "clock: the LMS is 300 s ahead"),
        (-300, -240, "clock seems 300 s behind"),
        (-365 * 86400, 60, "expired"),
        (None, 60, "iat claim is missing"),
        (0, None, "exp claim is missing"),
    ],
)
def test_clocks_may_differ_by_a_minute(lms, client, clock, issued, expires, verdict):
    offsets = {"iat": issued, "exp": expires}
    times = {
        name: ABSENT if by is None else clock().timestamp() + by for name, by in offsets.items()
    }
    reply = lms.launch(client, student() | times)
    assert (reply.status_code == 200) == (verdict is None)
    assert verdict is None or verdict in text_of(reply)


@sqlite_only
@pytest.mark.parametrize(
    ("audience", "party", "accepted"),
    [
        (["us"], ABSENT, True),
        (["other", "us"], "us", True),
        (["other", "us"], ABSENT, False),
        (["us", "other"], "other", False),
        ("us", "other", False),
        ("not us", ABSENT, False),
        ([], ABSENT, False),
    ],
)
def test_the_token_must_be_meant_for_us(site, serve, client, audience, party, accepted):
    lms = Lms(site, serve).register(client_id="us")
    reply = lms.launch(client, student() | {"aud": audience, "azp": party})
    assert reply.status_code == (200 if accepted else 401)


@sqlite_only
@pytest.mark.parametrize("algorithm", ["none", "HS256", "RS512"])
def test_only_rs256_is_accepted_whatever_the_key_set_says(lms, client, algorithm):
    lms.replies["/lti/jwks"] = [{"keys": [lms.key.public_jwk | {"alg": algorithm}]}]
    key = {"none": None, "HS256": lms.key.public_jwk["n"], "RS512": lms.key.private}[algorithm]
    login = lms.log_in(client)
    claims = lms.launch_claims(login["nonce"], student())
    token = jwt.encode(claims, key, algorithm, {"kid": lms.key.kid})
    reply = client.post("/lti/launch", data={"state": login["state"], "id_token": token})
    assert (reply.status_code, "RS256" in text_of(reply)) == (401, True)


@sqlite_only
@pytest.mark.parametrize(
    "changes",
    [
        {f"{CLAIM}target_link_uri": ABSENT},
        {f"{CLAIM}roles": "Instructor"},
        {f"{CLAIM}roles": ABSENT, "roles": ["Instructor"]},
        {f"{CLAIM}message_type": "DataPrivacyLaunchRequest"},
    ],
)
def test_claims_of_the_wrong_shape_are_refused(lms, client, changes):
    assert lms.launch(client, student() | changes).status_code == 400


def test_a_foreign_target_link_is_never_followed(lms, client):
    claims = student() | {f"{CLAIM}target_link_uri": "https://elsewhere.example/"}
    assert lms.launch(client, claims, follow=False).location.startswith("/courses/")


CLAIMS = ["iss", "aud", "azp", "sub", "iat", "exp", "nbf", "nonce", "name", "email"] + [
    f"{CLAIM}{name}"
    for name in [
        "version",
        "deployment_id",
        "roles",
        "context",
        "resource_link",
        "custom",
        "tool_platform",
    ]
]
TEXT = st.text(max_size=5) | st.sampled_from(["\0", "\ud800", "x" * 300])
SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | TEXT
KEYS = st.sampled_from(["id", "title", "canvas_user_id", "canvas_course_start_at"])
ANY_JSON = st.recursive(
    SCALARS, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner)
)


@settings(max_examples=120, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(name=st.sampled_from(CLAIMS), value=ANY_JSON)
def test_no_value_of_any_claim_causes_a_server_error(app, lms, name, value):
    assert lms.launch(app.test_client(), student() | {name: value}).status_code < 500


@sqlite_only
@pytest.mark.parametrize("token", ["x", "a.b.c", "W10.W10.x", "e30.bnVsbA.x", "é.é.é"])
def test_rubbish_for_a_token_is_a_bad_request(lms, client, token):
    form = {"state": lms.log_in(client)["state"], "id_token": token}
    assert client.post("/lti/launch", data=form).status_code == 400


@sqlite_only
@pytest.mark.parametrize(
    ("path", "form", "advice"),
    [
        ("launch", {"error": "login_required", "state": "x"}, "Sign in to the LMS again"),
        ("launch", {"error": "launch_no_longer_valid"}, "open Courselight again"),
        ("launch", {"error": "access_denied", "error_description": "<b>No</b>"}, "<b>No</b>"),
        (
            "launch",
            {"oauth_consumer_key": "k", "lti_version": "LTI-1p0"},
            "install the tool as LTI 1.3",
        ),
        ("login", {"oauth_consumer_key": "k"}, "install the tool as LTI 1.3"),
        ("launch", {}, "only works when an LMS opens it"),
        ("launch", {"id_token": "a.b.c", "state": "made up"}, "not started by Courselight"),
        ("login", {"iss": "https://stranger.example", "login_hint": "1"}, "not registered"),
        ("login", {"iss": "\0", "login_hint": "1"}, "only works when an LMS opens it"),
    ],
)
def test_bad_posts_are_explained(client, path, form, advice):
    reply = client.post(f"/lti/{path}", data=form)
    assert 400 <= reply.status_code < 500
    assert advice in text_of(reply)
    assert "frame-ancestors" not in reply.headers["Content-Security-Policy"]


def test_logins_side_by_side_each_finish(lms, client):
    logins = [lms.log_in(client) for _ in range(3)]
    for number, login in reversed(list(enumerate(logins))):
        form = lms.launch_form(login, student(course=f"c{number}"))
        assert f"Course c{number}" in text_of(
            client.post("/lti/launch", data=form, follow_redirects=True)
        )


def test_a_page_without_its_session_says_how_to_get_back(client):
    reply = client.get("/courses/1/")
    assert (reply.status_code, "Open Courselight from your course" in text_of(reply)) == (401, True)


def test_an_auth_url_keeps_its_own_query(site, serve, client):
    lms = Lms(site, serve)
    login = lms.register(auth_url=f"{lms.url}/auth?school=7").log_in(client)
    assert (login["school"], login["scope"], login["prompt"]) == ("7", "openid", "none")


def test_a_login_without_a_client_id_is_settled_by_its_deployment(site, lms, client):
    assert lms.log_in(client, client_id="")["client_id"] == lms.details.client_id
    platforms.register_platform(site, replace(lms.details, client_id="b", deployment_id="2"))
    assert lms.log_in(client, client_id="", deployment_id="2")["client_id"] == "b"
    unsettled = client.post("/lti/login", data=lms.login_fields({}) | {"client_id": ""})
    assert "registered more than once" in text_of(unsettled)


def test_the_same_ids_under_other_clients_and_deployments_are_other_rows(app, site, lms):
    platforms.approve_deployment(site, lms.platform.id, "2")
    lms.launch(app.test_client(), student())
    lms.launch(app.test_client(), student() | {f"{CLAIM}deployment_id": "2"})
    lms.register(client_id="second").launch(app.test_client(), student())
    assert [len(rows(site, table)) for table in (Deployment, Course, Person)] == [3, 3, 3]


def test_neither_tokens_nor_raw_claims_are_stored_or_logged(site, lms, client, caplog):
    caplog.set_level(logging.DEBUG)
    presentation = {f"{CLAIM}launch_presentation": {"return_url": f"{lms.url}/r?sesskey=a-secret"}}
    secrets = ["a-secret"]
    for claims in (teacher() | presentation, teacher() | lms.deep_linking()):
        form = lms.launch_form(lms.log_in(client), claims)
        assert client.post("/lti/launch", data=form).status_code < 400
        assert client.post("/lti/launch", data=form).status_code == 401
        secrets += form["id_token"].split(".")[1:]
    secrets.append(client.get_cookie("courselight_session", path="/courses/1/").value)
    with site.database.read() as session:
        tables = declared_schema().sorted_tables
        kept = json.dumps([session.execute(select(one)).all() for one in tables], default=str)
    assert "Person t1" in kept
    assert not [secret for secret in secrets if secret in kept + caplog.text]


def test_half_an_emoji_in_any_claim_does_not_stop_a_launch(site, lms, client):
    """As a platform sends it that cuts text to a length in UTF-16."""
    cut = "Ada \ud83d"
    claims = teacher(name=cut, context_id_history=cut)
    claims[f"{CLAIM}context"] |= {"title": cut}
    assert lms.launch(client, claims).status_code == 200
    assert rows(site, Person)[0].name == rows(site, Course)[0].title == "Ada ?"
