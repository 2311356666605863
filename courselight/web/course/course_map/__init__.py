"""The course map: key weeks, the path of those who passed, and the course's concepts."""

from courselight.i18n import N_
from courselight.web.areas import Tab
from courselight.web.course.course_map.pages import blueprint

__all__ = ["blueprint", "tabs"]

tabs = [Tab(20, N_("Course map"), "course_map.show")]
