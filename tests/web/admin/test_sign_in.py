from concurrent.futures import ThreadPoolExecutor

import pytest

from courselight.services import admins
from courselight.store.tables.sessions import Admin, AdminSession
from tests.support.clients import PASSWORD, admin_client, text_of
from tests.support.factories import rows


@pytest.fixture
def sign_in(app, site):
    admins.add_admin(site, "Root", PASSWORD)

    def signing_in(username="root", password=PASSWORD, client=None, **headers):
        form = {"username": username, "password": password}
        return (client or app.test_client()).post("/admin/sign-in", data=form, headers=headers)

    return signing_in


def test_a_session_lasts_until_signing_out_or_21_hours(app, sign_in, client, clock):
    sign_in(" ROOT ", client=client)
    assert "Platforms" in text_of(client.get("/admin/", follow_redirects=True))
    other = admin_client(app)
    other.post("/admin/sign-out")
    assert other.get("/admin/").location == "/admin/sign-in"
    clock.advance(hours=21)
    assert client.get("/admin/").location == "/admin/sign-in"


def test_only_hashes_are_stored(site, sign_in, client):
    sign_in(client=client)
    assert rows(site, Admin)[0].password_hash.startswith("$argon2id$")
    token = client.get_cookie("courselight_admin", path="/admin").value
    assert rows(site, AdminSession)[0].token_hash != token


@pytest.mark.parametrize("username", ["root", "nobody"])
def test_guessing_is_throttled_alike_for_real_and_unknown_names(sign_in, clock, username):
    assert [sign_in(username, "a guess").status_code for _ in range(6)] == [400] * 5 + [429]
    assert sign_in(username).status_code == 429
    clock.advance(minutes=15)
    assert sign_in().status_code == 303


def test_guesses_sent_at_once_are_throttled_too(sign_in):
    with ThreadPoolExecutor(8) as pool:
        statuses = [
            reply.status_code for reply in pool.map(sign_in, ["root"] * 12, ["a guess"] * 12)
        ]
    assert statuses.count(400) <= admins.MAX_ATTEMPTS
    assert statuses.count(400) + statuses.count(429) == 12


def test_another_site_cannot_post_the_form(sign_in):
    assert sign_in(**{"Sec-Fetch-Site": "cross-site"}).status_code == 403


def test_the_console_can_never_be_framed(app, client):
    for reply in (client.get("/admin/sign-in"), admin_client(app).get("/admin/platforms/")):
        assert "frame-ancestors 'none'" in reply.headers["Content-Security-Policy"]


def test_with_no_admin_the_page_says_how_to_make_one(client):
    assert "courselight admin add" in text_of(client.get("/admin/sign-in"))
