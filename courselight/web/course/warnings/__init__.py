"""Staff's pages about students who may need help."""

from courselight.i18n import N_
from courselight.web.areas import Tab
from courselight.web.course.warnings import lists, student
from courselight.web.course.warnings.area import blueprint

__all__ = ["blueprint", "lists", "student", "tabs"]

tabs = [Tab(10, N_("Students"), "warnings.this_week")]
