"""Login and launch.

The browser that posts a launch must be the one that began the login. It shows that with a
Partitioned cookie or from the platform's storage. With neither, it is offered a new window.
"""

from urllib.parse import urlencode

from flask import Blueprint, current_app, g, make_response, redirect, render_template, request
from flask.blueprints import BlueprintSetupState
from flask.typing import ResponseReturnValue
from werkzeug import Response

from courselight.addresses import origin_of
from courselight.i18n import use_language
from courselight.lti.login import LOGIN_LIFE, Login
from courselight.lti.products import moodle_activity_url
from courselight.lti.refusals import LaunchRefusedError, Refusal
from courselight.services.lti.arrivals import admit
from courselight.services.lti.deep_links import offer_links
from courselight.services.lti.handshakes import Handshakes, VerifiedLaunch
from courselight.services.site import Site
from courselight.store.tables.platforms import Platform
from courselight.web import cookies
from courselight.web.guards import public
from courselight.web.headers import allow_any_frame, allow_frames_from
from courselight.web.landing import landing_url
from courselight.web.public.lti.refusals import refusal_page

blueprint = Blueprint("launching", __name__)


@blueprint.record_once
def _keep_handshakes(setup: BlueprintSetupState) -> None:
    setup.app.extensions["handshakes"] = Handshakes(setup.app.extensions["site"])


@blueprint.route("/login", methods=["GET", "POST"])
@public
def login(site: Site) -> ResponseReturnValue:
    begun = _handshakes().begin(request.values)
    allow_any_frame()
    if begun.login.storage_target:
        page = render_template(
            "lti/store_state.html",
            begun=begun,
            storage=_storage(begun.platform, begun.login),
            new_window=_new_window_url(begun.platform, begun.login),
        )
        response: Response = make_response(page)
    else:
        response = redirect(begun.authorization_url)
    name, proof = _proof_name(begun.login), begun.browser_proof
    cookies.set_launch_cookie(site, response, name, proof, path="/lti/launch", life=LOGIN_LIFE)
    return response


@blueprint.route("/launch", methods=["GET", "POST"])
@public
def launch(site: Site) -> ResponseReturnValue:
    verified = _handshakes().verify(request.form)
    use_language(verified.launch.presentation.locale)
    allow_frames_from(verified.sites)
    name = _proof_name(verified.login)
    if verified.is_proved_by(request.cookies.get(name)):
        response = _enter(site, verified, with_cookies=True)
        cookies.clear_launch_cookie(site, response, name, path="/lti/launch")
        return response
    # Anyone can read the proof of their own login, so it counts only when our own page sends it.
    if request.origin == site.settings.origin and verified.is_proved_by(request.form.get("proof")):
        return _enter(site, verified, with_cookies=False)

    _handshakes().refuse_if_used(verified.login)
    platform, login = verified.platform, verified.login
    if login.storage_target and "proof" not in request.form:
        return render_template("lti/read_state.html", storage=_storage(platform, login))
    # A link is chosen for the page around the frame, so that cannot move to a window of its own.
    new_window = None if verified.launch.deep_linking else _new_window_url(platform, login)
    return refusal_page(LaunchRefusedError(Refusal.NO_COOKIES), new_window)


def _enter(site: Site, verified: VerifiedLaunch, *, with_cookies: bool) -> Response:
    arrival = admit(site, verified)
    if arrival is None:
        return make_response(render_template("lti/outside_course.html"))
    if deep_linking := verified.launch.deep_linking:
        offer = offer_links(site, arrival.viewer, verified, deep_linking)
        return make_response(render_template("lti/choose_links.html", offer=offer))
    url = landing_url(arrival.viewer, arrival.target)
    if not with_cookies:
        g.carried_session = arrival.session_token
        return make_response(render_template("lti/enter_without_cookies.html", url=url))
    response, path = redirect(url, 303), f"/courses/{arrival.viewer.course.id}/"
    cookies.set_launch_cookie(site, response, cookies.SESSION, arrival.session_token, path=path)
    return response


def _handshakes() -> Handshakes:
    handshakes: Handshakes = current_app.extensions["handshakes"]
    return handshakes


def _proof_name(login: Login) -> str:
    return f"courselight_login_{login.nonce}"  # one for each login, so that tabs do not collide


def _storage(platform: Platform, login: Login) -> dict[str, str | None]:
    origin = origin_of(platform.auth_url)
    return {
        "data-frame": login.storage_target,
        "data-origin": origin,
        "data-key": _proof_name(login),
    }


def _new_window_url(platform: Platform, login: Login) -> str:
    again = {
        "iss": platform.issuer,
        "client_id": platform.client_id,
        "login_hint": login.login_hint,
        "lti_message_hint": login.message_hint,
    }
    return (
        moodle_activity_url(platform.issuer, login.message_hint) or f"/lti/login?{urlencode(again)}"
    )
