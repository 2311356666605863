"""Every route names its rule with one of these decorators, or the application does not start."""

import hmac
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, Concatenate, Literal, TypeVar

from flask import Flask, current_app, g, make_response, redirect, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response
from werkzeug.exceptions import Unauthorized

from courselight.errors import NotAllowedError
from courselight.i18n import _, naming_lms, use_language
from courselight.services import admins
from courselight.services.access import Permission, Viewer
from courselight.services.features import Feature
from courselight.services.launch_sessions import find_visit
from courselight.services.privacy import looks
from courselight.services.site import Site
from courselight.store.tables.looks import Act
from courselight.store.tables.sessions import Admin
from courselight.web import cookies
from courselight.web.headers import allow_frames_from

View = Callable[..., ResponseReturnValue]
AnyView = TypeVar("AnyView", bound=View)

SESSION_HEADER = "X-Courselight-Session"


@dataclass(frozen=True)
class CourseRule:
    permission: Permission
    feature: Feature | None


Rule = CourseRule | Literal["admin", "public"]


def current_site() -> Site:
    site: Site = current_app.extensions["site"]
    return site


def public(view: Callable[Concatenate[Site, ...], ResponseReturnValue]) -> View:
    """Open to anyone. The view checks whatever proof its protocol has."""

    @wraps(view)
    def guarded(**ids: Any) -> ResponseReturnValue:
        return view(current_site(), **ids)

    return _ruled(guarded, "public")


def for_course(
    permission: Permission, feature: Feature | None = None, *, max_bytes: int | None = None
) -> Callable[[Callable[Concatenate[Site, Viewer, ...], ResponseReturnValue]], View]:
    """For those who launched into the course in the URL. `max_bytes` allows a larger upload.

    A page that is for those who see students, or has a `person_id` in its URL, goes in the log of
    who looked at whom unless `shows` says otherwise.
    """

    def guard(view: Callable[Concatenate[Site, Viewer, ...], ResponseReturnValue]) -> View:
        @wraps(view)
        def guarded(course_id: int, **ids: Any) -> ResponseReturnValue:
            site = current_site()
            carried = request.headers.get(SESSION_HEADER)
            token = carried or request.cookies.get(cookies.SESSION)
            visit = find_visit(site, token, course_id) if token else None
            if token is None or visit is None:
                raise Unauthorized(_("Your session has ended. Open Courselight from your course."))
            g.viewer, g.carried_session = visit.viewer, carried
            allow_frames_from(visit.framed_by)
            use_language(visit.language)
            visit.viewer.require(permission, feature)
            _check_csrf(site, token, max_bytes)
            g.looked_at = ids.get("person_id")
            with naming_lms(visit.lms_name):
                reply = make_response(view(site, visit.viewer, **ids))
            listing = Act.CLASS_LIST if permission is Permission.SEE_STUDENTS else None
            if act := _act(view, reply, Act.STUDENT_PAGE if g.looked_at else listing):
                looks.record_look(site, visit.viewer, act, g.looked_at)
            return reply

        return _ruled(guarded, CourseRule(permission, feature))

    return guard


def for_admin(
    *, max_bytes: int | None = None
) -> Callable[[Callable[Concatenate[Site, Admin, ...], ResponseReturnValue]], View]:
    """For those signed in to the admin console. `max_bytes` allows a larger upload."""

    def guard(view: Callable[Concatenate[Site, Admin, ...], ResponseReturnValue]) -> View:
        @wraps(view)
        def guarded(**ids: Any) -> ResponseReturnValue:
            site = current_site()
            token = request.cookies.get(cookies.ADMIN_SESSION)
            admin = admins.find_admin(site, token) if token else None
            if token is None or admin is None:
                return redirect(url_for("sign_in.form"), 303)
            g.admin = admin
            _check_csrf(site, token, max_bytes)
            g.looked_at = ids.get("person_id")
            reply = make_response(view(site, admin, **ids))
            if act := _act(view, reply, Act.PERSON_RECORD if g.looked_at else None):
                looks.record_admin_look(site, admin.username, act, g.looked_at)
            return reply

        return _ruled(guarded, "admin")

    return guard


def shows(act: Act | None) -> Callable[[AnyView], AnyView]:
    """Below a guard: how the log of who looked at whom names this page. None if it names nobody.

    A view about one student whose URL has no `person_id` sets `g.looked_at`.
    """

    def mark(view: AnyView) -> AnyView:
        vars(view)["shows"] = act
        return view

    return mark


def rule_of(app: Flask, endpoint: str) -> Rule:
    if endpoint == "static":
        return "public"
    rule: Rule | None = getattr(app.view_functions[endpoint], "access_rule", None)
    if rule is None:
        raise RuntimeError(f"The route {endpoint} has no access rule; see web/guards.py")
    return rule


def _ruled(view: View, rule: Rule) -> View:
    vars(view)["access_rule"] = rule
    return view


def _act(view: View, reply: Response, default: Act | None) -> Act | None:
    """A redirect shows nothing, but a form that comes back with an error does."""
    return None if reply.location else vars(view).get("shows", default)


def _check_csrf(site: Site, session_token: str, max_bytes: int | None) -> None:
    g.csrf_token = site.vault.key_for(f"forms of {session_token}").hex()
    if request.method in ("GET", "HEAD"):
        return
    if max_bytes:
        request.max_content_length = max_bytes
    sent = request.headers.get("X-CSRF-Token") or request.form.get("csrf_token", "")
    if not hmac.compare_digest(sent.encode(), g.csrf_token.encode()):
        raise NotAllowedError(_("This page is out of date. Reload it and try again."))
