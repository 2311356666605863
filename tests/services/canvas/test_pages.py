"""The admin's page, and a teacher's Connect, Reconnect and Disconnect."""

import pytest
from flask import Flask

from courselight.adapters.canvas.oauth import SCOPES
from courselight.errors import LastingError
from courselight.roles import Role
from courselight.services.canvas.settings import access_of
from tests.support.canvas import (
    ADMIN,
    ADMIN_TOKEN,
    CLIENT_ID,
    CLIENT_SECRET,
    UUID,
    Canvas,
    clicks_of,
    source_of,
    stored,
    sync,
)
from tests.support.clients import admin_client, client_of, page_of, session_token, text_of
from tests.support.factories import make_deployment
from tests.support.jobs import run_due_jobs, stored_jobs
from tests.support.site import sqlite_only


def data_page(canvas, app):
    return client_of(app, canvas.teacher).get(f"/courses/{canvas.ours.id}/data")


def come_back(app, query):
    return app.test_client().get("/canvas/consent", query_string=query)


def disconnect(canvas, app, membership=None):
    client = client_of(app, membership or canvas.teacher)
    reply = client.post(f"/courses/{canvas.ours.id}/canvas/disconnect", follow_redirects=True)
    run_due_jobs(canvas.site, only=["drop_canvas_source"])
    return reply


def test_a_dead_token_is_discarded_and_reconnecting_is_offered(canvas, app, site):
    canvas.install()
    canvas.connect()
    before = clicks_of(sync(canvas))
    canvas.revoke_everything()
    with pytest.raises(LastingError, match="Reconnect"):
        sync(canvas)
    assert access_of(site, canvas.platform_id).consents == 0
    assert clicks_of(stored(canvas)) == before
    page = data_page(canvas, app)
    assert "out of date until you reconnect" in text_of(page)
    link = page_of(page).select_one("[data-canvas-consent]")
    assert "Reconnect" in link.text
    assert come_back(app, canvas.agree(link["href"])).status_code == 200
    sync(canvas)
    assert source_of(canvas).error is None


@sqlite_only
@pytest.mark.parametrize("state", ["fine", "expired", "revoked", "Canvas is down"])
def test_disconnecting_always_works(canvas, app, site, clock, state):
    canvas.install()
    canvas.connect()
    if state == "expired":
        clock.advance(hours=2)
    if state == "revoked":
        canvas.revoke_everything()
    if state == "Canvas is down":
        canvas.refused["/token"] = ("", 500)
    assert "Disconnected" in text_of(disconnect(canvas, app))
    assert access_of(site, canvas.platform_id).consents == 0
    assert source_of(canvas) is None
    assert bool(canvas.grants) == (state == "Canvas is down")


@sqlite_only
def test_disconnecting_keeps_the_data_that_another_token_still_reads(canvas, app):
    canvas.install(admin_token=True)
    canvas.connect()
    before = clicks_of(sync(canvas))
    assert "remove its data" not in text_of(data_page(canvas, app))
    disconnect(canvas, app)
    assert clicks_of(stored(canvas)) == before


@sqlite_only
def test_a_link_that_someone_else_follows_attaches_nothing(canvas, app, site):
    canvas.install()
    reply = come_back(app, canvas.agree(canvas.consent_link(), ADMIN))
    assert reply.status_code == 403
    assert "not the one that opened Courselight" in text_of(reply)
    assert access_of(site, canvas.platform_id).consents == 0
    assert canvas.grants == {}


@sqlite_only
def test_a_consent_that_is_altered_old_or_declined_says_so(canvas, app, site, clock):
    canvas.install()
    query = canvas.agree(canvas.consent_link())
    assert "out of date" in text_of(come_back(app, query | {"state": query["state"][1:]}))
    assert "declined" in text_of(come_back(app, {"error": "access_denied"}))
    assert "scope" in text_of(come_back(app, {"error": "invalid_scope"}))
    clock.advance(hours=3)
    assert "out of date" in text_of(come_back(app, query))
    assert access_of(site, canvas.platform_id).consents == 0


@sqlite_only
def test_an_assistant_connects_for_messages_alone_and_a_student_not_at_all(canvas, app, site):
    canvas.install()
    canvas.enrol("8", "TaEnrollment")
    assistant, path = canvas.launched("8", Role.ASSISTANT), f"/courses/{canvas.ours.id}/canvas"
    canvas.connect(assistant)
    assert "is connected" in text_of(client_of(app, assistant).get(path))
    assert stored_jobs(site, kind="sync_course") == []
    assert "Connect Canvas" in text_of(disconnect(canvas, app, assistant))
    assert client_of(app, canvas.launched("11")).get(path).status_code == 403


@sqlite_only
def test_consent_works_from_a_frame_with_third_party_cookies_blocked(
    canvas, site, tool_url, serve, page
):
    canvas.install()
    lms = Flask(__name__)
    frame = f'<iframe src="{tool_url}/courses/{canvas.ours.id}/data" width=900 height=900>'
    lms.get("/")(lambda: frame)
    lms_url = serve(lms).replace("127.0.0.1", "localhost")
    # The frame's session travels in a header, as after a launch without cookies.
    session = {"X-Courselight-Session": session_token(site, canvas.teacher, framed_by=[lms_url])}
    page.route(
        f"{tool_url}/courses/**", lambda to: to.continue_(headers=to.request.headers | session)
    )
    page.goto(lms_url)
    tool = page.frame_locator("iframe")
    with page.context.expect_page() as opened:
        tool.get_by_role("link", name="Connect Canvas").click()
    opened.value.get_by_role("heading", name="Canvas is connected").wait_for()
    opened.value.close()
    page.frames[1].evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    tool.get_by_text("Your Canvas account is connected").wait_for()
    assert page.context.cookies() == []


def test_an_admin_sets_up_every_route_and_checks_it(canvas, app, site):
    platform_id = make_deployment(site, issuer=canvas.url).platform_id
    admin, path = admin_client(app), f"/admin/platforms/{platform_id}/canvas"

    def save(part, **fields):
        return admin.post(f"{path}/{part}", data=fields, follow_redirects=True)

    page = save("address", address=f" {canvas.url}/courses/144 ")
    assert tuple(page_of(page).select_one("#scopes").stripped_strings) == SCOPES
    save("key", client_id=CLIENT_ID, client_secret="mistyped")
    assert "does not accept this token" in text_of(save("token", token="mistyped"))
    save("token", token=f"{ADMIN_TOKEN}\n", page_views="on")
    assert "40 letters" in text_of(save("events", account_uuid="1", keys_url=f"{canvas.url}/jwks"))
    save("events", account_uuid=UUID, keys_url=f"{canvas.url}/jwks")
    canvas.lacked_permissions = {"view_statistics"}
    findings = text_of(save("check"))
    assert "Failed API developer key" in findings
    assert "lacks these permissions: Statistics - view." in findings
    assert "no event has been accepted" in findings

    save("key", client_id=CLIENT_ID, client_secret=CLIENT_SECRET)
    save("token")
    event = canvas.signed(canvas.event("11", site.now()))
    app.test_client().post(f"/canvas/events/{platform_id}", data=event)
    page = save("check")
    assert [one.text for one in page_of(page).select("#findings .badge")] == ["OK"] * 3
    assert CLIENT_SECRET not in page.text
    assert ADMIN_TOKEN not in page.text
    save("token/remove")
    assert access_of(site, platform_id).admin_token is None


def test_another_address_is_sent_none_of_the_old_secrets(canvas, app, site, serve):
    canvas.install(admin_token=True)
    canvas.connect()
    other, admin = Canvas(site, serve), admin_client(app)
    admin.post(f"/admin/platforms/{canvas.platform_id}/canvas/address", data={"address": other.url})
    with pytest.raises(LastingError, match="Nobody has connected"):
        sync(canvas)
    assert other.calls == []
    assert access_of(site, canvas.platform_id).canvas.sealed_client_secret is None
