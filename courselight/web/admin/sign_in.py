"""Signing in to and out of the console."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel

from courselight.errors import InputError, NotAllowedError
from courselight.i18n import _
from courselight.services import admins
from courselight.services.site import Site
from courselight.store.tables.sessions import Admin
from courselight.web import cookies
from courselight.web.forms import read_form
from courselight.web.guards import for_admin, public
from courselight.web.navigation import visible_tabs

blueprint = Blueprint("sign_in", __name__)


class Credentials(BaseModel):
    username: str = ""
    password: str = ""


@blueprint.get("/")
@for_admin()
def home(site: Site, admin: Admin) -> ResponseReturnValue:
    return redirect(url_for(visible_tabs()[0].endpoint))


@blueprint.get("/sign-in")
@public
def form(site: Site) -> ResponseReturnValue:
    return _form(site)


@blueprint.post("/sign-in")
@public
def submit(site: Site) -> ResponseReturnValue:
    # There is no session yet to tie a CSRF token to, but browsers say where a form came from.
    if request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none"):
        raise NotAllowedError(_("Sign in on Courselight's own page."))
    credentials = read_form(Credentials)
    try:
        token = admins.sign_in(site, credentials.username, credentials.password)
    except admins.TooManyAttemptsError as error:
        return _form(site, str(error)), 429
    except InputError as error:
        return _form(site, str(error)), 400
    response = redirect(url_for(".home"), 303)
    cookies.set_admin_cookie(site, response, token)
    return response


@blueprint.post("/sign-out")
@for_admin()
def sign_out(site: Site, admin: Admin) -> ResponseReturnValue:
    admins.sign_out(site, request.cookies[cookies.ADMIN_SESSION])
    return redirect(url_for(".form"), 303)


def _form(site: Site, error: str | None = None) -> str:
    return render_template("admin/sign_in.html", error=error, first=not admins.list_admins(site))
