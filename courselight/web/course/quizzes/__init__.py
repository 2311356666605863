"""Self-tests, exercises, exams and the competition."""

from courselight.i18n import N_
from courselight.web.areas import Tab
from courselight.web.course.quizzes import competition, editing, lobby, pause, results, sitting
from courselight.web.course.quizzes.area import blueprint

__all__ = ["blueprint", "competition", "editing", "lobby", "pause", "results", "sitting", "tabs"]

tabs = [Tab(32, N_("Quizzes"), "quizzes.home")]
