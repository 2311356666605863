"""The first page that someone sees after a launch."""

from flask import url_for

from courselight.services.access import Permission, Viewer
from courselight.services.courses.link_targets import PRACTICE, QUIZ, split_target
from courselight.web.navigation import course_tabs, may_open

# For each kind of link target: its page, and the argument that takes the target's key.
_PAGES = {PRACTICE: ("practice.home", "topic"), QUIZ: ("quizzes.follow_link", "key")}


def landing_url(viewer: Viewer, target: str | None = None) -> str:
    """A link that leads nowhere for this viewer, as after a course copy, opens their home page."""
    course_id = viewer.course.id
    if viewer.course.set_up_at is None and viewer.can(Permission.CONFIGURE):
        return url_for("settings.form", course_id=course_id)
    kind, key = split_target(target or "")
    if kind in _PAGES and may_open(_PAGES[kind][0], viewer):
        endpoint, argument = _PAGES[kind]
        return url_for(endpoint, course_id=course_id, **{argument: key})  # type: ignore[arg-type]
    tabs = course_tabs(viewer)
    return url_for(tabs[0].endpoint if tabs else "home.welcome", course_id=course_id)
