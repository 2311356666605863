"""The tabs that the current viewer may open."""

from flask import current_app, g, request

from courselight.services.access import Viewer
from courselight.web.areas import Tab
from courselight.web.guards import CourseRule, rule_of


def visible_tabs() -> list[Tab]:
    if "admin" in g:
        return list(current_app.extensions["admin_tabs"])
    return course_tabs(g.viewer) if "viewer" in g else []


def course_tabs(viewer: Viewer) -> list[Tab]:
    return [tab for tab in current_app.extensions["course_tabs"] if may_open(tab.endpoint, viewer)]


def may_open(endpoint: str, viewer: Viewer | None = None) -> bool:
    rule, viewer = rule_of(current_app, endpoint), viewer or g.viewer
    return isinstance(rule, CourseRule) and viewer.can(rule.permission, rule.feature)


def is_current(tab: Tab) -> bool:
    """A tab stays marked on every page of its area."""
    return tab.endpoint.partition(".")[0] == (request.endpoint or "").partition(".")[0]
