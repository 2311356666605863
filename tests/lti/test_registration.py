"""Registering, and the connection check."""

import json
from dataclasses import replace
from types import SimpleNamespace

import jwt
import pytest
from flask import request

from courselight.lti.dynamic_registration import register_with
from courselight.lti.products import canvas_details
from courselight.lti.tool_description import ToolUrls
from courselight.lti.vocabulary import (
    CLAIM,
    PLATFORM_CONFIGURATION,
    ROSTER_SCOPE,
    SCOPES,
    TOOL_CONFIGURATION,
)
from courselight.services import platforms
from courselight.services.lti import tool_keys
from courselight.services.lti.checks import check_connection
from courselight.services.lti.invitations import invite
from courselight.store.tables.platforms import Platform, ToolKey
from tests.support.clients import text_of
from tests.support.factories import rows
from tests.support.lms import Lms, student

CANVAS_ISSUER = "https://canvas.instructure.com"


@pytest.fixture
def stranger(site, serve):
    """An LMS that offers Dynamic Registration and is not registered yet."""
    lms = Lms(site, serve)
    lms.configuration = {
        "issuer": lms.url,
        "authorization_endpoint": lms.details.auth_url,
        "token_endpoint": lms.details.token_url,
        "jwks_uri": lms.details.jwks_url,
        "registration_endpoint": f"{lms.url}/register",
    }
    lms.answer = {"client_id": lms.details.client_id, TOOL_CONFIGURATION: {"deployment_id": 1}}
    lms.app.get("/configuration", endpoint="configuration")(lambda: lms.configuration)
    lms.app.post("/register", endpoint="register")(lambda: request.json | lms.answer)
    return lms


def register(client, lms, link, **changes):
    asked = {"openid_configuration": f"{lms.url}/configuration", "registration_token": "one-time"}
    return client.get("/lti/register", query_string=lms.login_in_url(link) | asked | changes)


def test_an_invitation_registers_one_lms_which_can_then_launch(site, stranger, client):
    link = invite(site)
    assert "Courselight is registered" in text_of(register(client, stranger, link))
    assert [call.authorization.token for call in stranger.requests] == ["one-time"] * 2
    sent = stranger.requests[1].json
    assert sent["redirect_uris"] == [stranger.tool.launch]
    assert client.get(sent["logo_uri"]).mimetype == "image/svg+xml"
    assert sent["scope"].split() == list(SCOPES)
    assert stranger.launch(client, student()).status_code == 200
    assert register(client, stranger, link).status_code == 403


def test_without_a_live_invitation_nothing_is_fetched(site, stranger, client, clock):
    expired = invite(site)
    clock.advance(days=7)
    for link in ("", "?invitation=guessed", expired):
        assert register(client, stranger, link).status_code == 403
    assert not stranger.requests


def test_a_failed_attempt_shows_the_lmss_words_and_keeps_the_invitation(site, stranger, client):
    link = invite(site)
    stranger.replies["/register"] = [("token_already_used", 401), ("", 503)]
    assert "token_already_used" in text_of(register(client, stranger, link))
    assert register(client, stranger, link).status_code == 400
    assert register(client, stranger, link).status_code == 200


@pytest.mark.parametrize(
    "lie",
    [
        {"issuer": "https://victim.example"},
        {"issuer": CANVAS_ISSUER},
        {"registration_endpoint": "https://elsewhere.example/register"},
        {"jwks_uri": "http://plain.example/jwks"},
    ],
)
def test_a_configuration_cannot_speak_for_another_site(site, stranger, client, lie):
    stranger.configuration |= lie
    assert register(client, stranger, invite(site)).status_code == 400
    assert (len(stranger.requests), rows(site, Platform)) == (1, [])


def test_a_registration_cannot_replace_anothers_keys(site, stranger, client):
    original = stranger.register(jwks_url=f"{stranger.url}/original").platform
    assert register(client, stranger, invite(site)).status_code == 400
    assert rows(site, Platform)[0].jwks_url == original.jwks_url


def test_hosted_canvas_is_asked_for_names_and_the_course_menu(site, stranger, client):
    stranger.answer = {"client_id": 10000000000005}
    stranger.configuration |= {
        "issuer": CANVAS_ISSUER,
        "jwks_uri": "https://sso.canvaslms.com/api/lti/security/jwks",
        PLATFORM_CONFIGURATION: {"product_family_code": "canvas"},
    }
    assert register(client, stranger, invite(site)).status_code == 200
    tool = stranger.requests[1].json[TOOL_CONFIGURATION]
    assert tool["https://canvas.instructure.com/lti/privacy_level"] == "public"
    assert tool["messages"][0]["placements"] == ["course_navigation"]
    assert tool["custom_parameters"]["canvas_user_id"] == "$Canvas.user.id"
    assert rows(site, Platform)[0].client_id == "10000000000005"


def test_hosted_canvas_may_name_a_schools_own_domain_for_registering():
    endpoint = "https://learn.school.example/api/lti/registrations"
    configuration_url = f"{CANVAS_ISSUER}/api/lti/security/openid-configuration"
    details = canvas_details("https://learn.school.example", "17", self_hosted=False)
    replies = {
        configuration_url: {
            "issuer": CANVAS_ISSUER,
            "authorization_endpoint": details.auth_url,
            "token_endpoint": details.token_url,
            "jwks_uri": details.jwks_url,
            "registration_endpoint": endpoint,
        },
        endpoint: {"client_id": "17"},
    }

    class Offline:
        def request(self, method, url, **options):
            return SimpleNamespace(status_code=200, content=json.dumps(replies[url]).encode())

    urls = ToolUrls("https://courselight.example")
    assert register_with(Offline(), configuration_url, "one-time", urls).client_id == "17"


def test_the_replies_recorded_from_moodle(shared, site, stranger, client):
    def recorded(name):
        text = (shared / f"samples/moodle/lti/{name}.json").read_text()
        return json.loads(text.replace("http://localhost:18480", stranger.url))

    stranger.configuration = recorded("openid-configuration")
    stranger.replies["/mod/lti/openid-registration.php"] = [recorded("dynreg-response")]
    assert "press Activate" in text_of(register(client, stranger, invite(site)))
    [one] = platforms.list_platforms(site)
    assert (one.platform.product, one.platform.deployments[0].lti_id) == ("moodle", "1")


def test_canvas_json_names_our_urls_and_placements(site, client):
    config = client.get("/lti/canvas.json").json
    assert client.get(config["extensions"][0]["settings"]["icon_url"]).text.startswith("<svg")
    assert config["oidc_initiation_url"] == f"{site.settings.origin}/lti/login"
    assert config["public_jwk_url"] == f"{site.settings.origin}/lti/jwks"
    placements = config["extensions"][0]["settings"]["placements"]
    assert {one["message_type"] for one in placements} == {
        "LtiResourceLinkRequest",
        "LtiDeepLinkingRequest",
    }


def test_hosted_canvas_frames_us_from_the_schools_site_and_not_the_issuers(site, serve, client):
    lms = Lms(site, serve).register(issuer=CANVAS_ISSUER, auth_url="https://sso.canvaslms.com/auth")
    hostile = {f"{CLAIM}launch_presentation": {"return_url": "https://x; script-src *"}}
    reply = lms.launch(client, student(canvas_api_domain="school.instructure.com") | hostile)
    policy = reply.headers["Content-Security-Policy"]
    assert policy.endswith("; frame-ancestors https://school.instructure.com")


@pytest.mark.parametrize("issuer", [CANVAS_ISSUER, "https://moodle.example.edu"])
def test_a_links_variable_does_not_let_another_site_frame_a_session(site, serve, client, issuer):
    lms = Lms(site, serve).register(issuer=issuer)
    signed = {f"{CLAIM}launch_presentation": {"return_url": "https://school.example/courses/1"}}
    reply = lms.launch(client, student(canvas_api_domain="other.example") | signed)
    assert "https://school.example" in reply.headers["Content-Security-Policy"]
    assert "other.example" not in reply.headers["Content-Security-Policy"]


def test_the_key_set_is_one_plain_array_of_public_keys(site, client):
    [key] = client.get("/lti/jwks").json["keys"]
    assert sorted(key) == ["alg", "e", "kid", "kty", "n", "use"]
    assert (key["alg"], key["use"]) == ("RS256", "sig")
    assert "PRIVATE" not in rows(site, ToolKey)[0].sealed_pem


def test_a_new_key_is_published_before_it_signs_and_the_old_one_after(site, client, clock):
    def state():
        published = {key["kid"] for key in client.get("/lti/jwks").json["keys"]}
        return tool_keys.signing_key(site).kid, published

    old, _ = state()
    tool_keys.rotate_keys(site)
    signing, both = state()
    [new] = both - {old}
    assert signing == old
    clock.advance(hours=1)
    assert state() == (new, both)
    clock.advance(days=7)
    assert state() == (new, {new})
    tool_keys.rotate_keys(site, leaked=True)
    assert new not in state()[1]


def findings(site, lms, reached_at=None):
    found = check_connection(site, platforms.get_platform(site, lms.platform.id), reached_at)
    return {one.subject: one for one in found}


def failures(site, lms):
    return " ".join(
        f"{one.result} {one.cure}" for one in findings(site, lms).values() if one.failed
    )


@pytest.fixture
def moodle(site, serve, tool_url):
    lms = Lms(site, serve)
    return lms.register(auth_url=f"{lms.url}/mod/lti/auth.php")


def test_the_check_gets_real_tokens_and_names_the_step_left(site, moodle, client):
    assert failures(site, moodle) == ""
    assert len(moodle.tokens) == len(SCOPES)
    assert "Pending" in findings(site, moodle)["First launch"].cure
    moodle.launch(client, student())
    assert not any(one.cure for one in findings(site, moodle).values())


def test_the_check_names_moodles_blocked_hosts_and_ports(site, moodle):
    page = (
        "<html><body>jwks_helper::fix_jwks_alg(): Argument #1 must be of type array</body></html>"
    )
    moodle.replies["/lti/token"] = [(page, 404)]
    assert f"add {site.settings.port} to “cURL allowed ports list”" in failures(site, moodle)


def test_the_check_names_a_missing_scope(site, moodle):
    moodle.allowed_scopes.remove(ROSTER_SCOPE)
    assert "contextmembership.readonly" in failures(site, moodle)


def test_the_check_names_a_clock_that_is_off(site, moodle, clock):
    clock.advance(minutes=-5)
    assert "s ahead" in failures(site, moodle)


def test_the_check_names_a_wrong_public_url(site, moodle):
    elsewhere = replace(site, settings=site.settings.model_copy(update={"public_url": moodle.url}))
    assert "another installation's keys. Set COURSELIGHT_PUBLIC_URL" in failures(elsewhere, moodle)
    opened_at = findings(site, moodle, "https://tool.example")["Courselight's public address"]
    assert "You opened https://tool.example" in opened_at.result


def test_the_audience_goes_as_written_and_a_refusal_is_quoted(site, moodle):
    audience = "https://school.example/login/oauth2/token/"
    platforms.edit_platform(
        site, moodle.platform.id, replace(moodle.details, token_audience=audience)
    )
    assert "Audience doesn't match" in failures(site, moodle)
    assertion = moodle.calls("/lti/token")[0].form["client_assertion"]
    assert jwt.decode(assertion, options={"verify_signature": False})["aud"] == audience
