"""Test clients that are already signed in. Launching itself is tested in `tests/lti`."""

from uuid import uuid4

from bs4 import BeautifulSoup

from courselight.services import admins
from courselight.services.launch_sessions import open_session
from courselight.web import cookies

PASSWORD = "a long enough password"


def session_token(site, membership, role=None, **options):
    with site.database.write() as session:
        return open_session(site, session, membership, role or membership.role, **options)


def admin_token(site):
    admin = admins.add_admin(site, f"admin-{uuid4().hex[:8]}", PASSWORD)
    return admins.sign_in(site, admin.username, PASSWORD)


def csrf_token(site, token):
    return site.vault.key_for(f"forms of {token}").hex()


def client_of(app, membership, role=None, **options):
    site = app.extensions["site"]
    return _client(app, cookies.SESSION, session_token(site, membership, role, **options))


def admin_client(app):
    return _client(app, cookies.ADMIN_SESSION, admin_token(app.extensions["site"]))


def _client(app, cookie, token):
    client = app.test_client()
    client.set_cookie(cookie, token)
    client.environ_base["HTTP_X_CSRF_TOKEN"] = csrf_token(app.extensions["site"], token)
    return client


def page_of(response):
    return BeautifulSoup(response.text, "html.parser")


def text_of(response):
    """What a reader sees, with white space folded."""
    return " ".join(page_of(response).get_text(" ").split())


def form_in(client, course, **fields):
    """Fields to post from a client that really launched, with the CSRF token of its session."""
    page = page_of(client.get(f"/courses/{course.id}/settings/"))
    return fields | {"csrf_token": page.find("input", {"name": "csrf_token"})["value"]}
