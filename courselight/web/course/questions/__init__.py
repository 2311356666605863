"""The question editor."""

from courselight.i18n import N_
from courselight.web.areas import Tab
from courselight.web.course.questions import editing, history, listing, topics
from courselight.web.course.questions.area import blueprint

__all__ = ["blueprint", "editing", "history", "listing", "tabs", "topics"]

tabs = [Tab(40, N_("Questions"), "questions.index")]
