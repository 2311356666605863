"""Closing every other practice page to someone whose running exam it could answer."""

from flask import current_app, request, url_for
from flask.typing import ResponseReturnValue

from courselight.errors import NotAllowedError
from courselight.i18n import _
from courselight.services.access import Permission, Viewer
from courselight.services.features import Feature
from courselight.services.quizzes.pause import PAUSED, anyone_is_paused, pausing_attempt
from courselight.services.site import Site
from courselight.web.course.quizzes.area import blueprint, for_takers
from courselight.web.forms import by_script
from courselight.web.guards import CourseRule, current_site, rule_of
from courselight.web.notices import redirect_with_notice

_PRACTICE = CourseRule(Permission.PRACTISE, Feature.PRACTICE)


@blueprint.before_app_request
def pause_practice() -> ResponseReturnValue | None:
    """By the routes' rule, so that a page added later is covered. Quiz pages check their own."""
    if not request.endpoint or request.blueprint == blueprint.name:
        return None
    if rule_of(current_app, request.endpoint) != _PRACTICE:
        return None
    course_id = (request.view_args or {})["course_id"]
    if not anyone_is_paused(current_site(), course_id):
        return None
    return _back_to_exam(course_id) or None


@for_takers
def _back_to_exam(site: Site, viewer: Viewer) -> ResponseReturnValue:
    with site.database.read() as session:
        attempt_id = pausing_attempt(session, viewer.course.id, site.now(), viewer.person_id)
    if attempt_id is None:
        return ""
    if by_script():
        raise NotAllowedError(_(PAUSED))
    return redirect_with_notice(url_for("quizzes.attempt", attempt_id=attempt_id), _(PAUSED))
