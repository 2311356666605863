"""Moodle will not say what an account may do, so each capability is tried in one course."""

from collections.abc import Callable
from functools import partial

from courselight.adapters.moodle.log_readers import PluginReader
from courselight.adapters.moodle.web_services import omissions, replies
from courselight.adapters.moodle.web_services.client import RefusedError, grant
from courselight.adapters.moodle.web_services.course import MoodleCourse
from courselight.adapters.moodle.web_services.needs import Function
from courselight.errors import CourselightError
from courselight.i18n import _

_NO_GROUP = -1  # to ask for whose members takes access to all groups


class NothingToTryError(CourselightError):
    """The course lacks what a probe needs."""


def for_course(course: MoodleCourse) -> list[tuple[str, Callable[[], str | None]]]:
    """Named probes. Each raises Moodle's refusal, or returns what it silently leaves out."""
    probes: dict[str, Callable[[MoodleCourse], str | None]] = {
        _("People"): omissions.of_people,
        _("Groups"): _groups,
        _("Contents"): omissions.of_contents,
        _("Marks"): _marks,
        _("Submissions"): _submissions,
        _("Quiz attempts"): _attempts,
        _("Posts"): _posts,
        _("Completion"): _completion,
    }
    if Function.LOG in course.client.site.offered:
        probes[_("Clicks")] = _log
    return [(name, partial(probe, course)) for name, probe in probes.items()]


def _groups(course: MoodleCourse) -> None:
    course.people(replies.Identified, groupid=_NO_GROUP, limitnumber=1)


def _marks(course: MoodleCourse) -> str | None:
    return omissions.of_grade_items(course) or omissions.of_marks(course)


def _submissions(course: MoodleCourse) -> str | None:
    assignment = _first(course, "assign", _("The course shows no assignment."))
    found = course.client.call(
        Function.SUBMISSIONS, replies.Assignments, assignmentids=[assignment], since=2**31 - 1
    )
    return None if found.assignments else grant("mod/assign:viewgrades")


def _attempts(course: MoodleCourse) -> None:
    course.attempts(_first(course, "quiz", _("The course shows no quiz.")), _a_student(course))


def _posts(course: MoodleCourse) -> None:
    forum = _first(course, "forum", _("The course shows no forum."))
    course.client.call(Function.DISCUSSIONS, replies.Discussions, forumid=forum, page=0, perpage=1)


def _completion(course: MoodleCourse) -> None:
    if not course.settings.enablecompletion:
        raise NothingToTryError(_("The course has no completion tracking."))
    ask = partial(course.client.about_person, userid=_a_student(course), courseid=course.id)
    ask(Function.ACTIVITY_COMPLETION, replies.Completions)
    try:
        ask(Function.COURSE_COMPLETION, replies.CourseCompletion)
    except RefusedError as refusal:
        if refusal.code != "nocriteriaset":
            raise


def _log(course: MoodleCourse) -> None:
    PluginReader(course.client, course.id).read(0, 0, 1)


def _first(course: MoodleCourse, modname: str, otherwise: str) -> int:
    if modules := course.open_modules(modname):
        return modules[0].instance
    raise NothingToTryError(otherwise)


def _a_student(course: MoodleCourse) -> int:
    for key, student in course.students.items():
        if student.active:
            return key
    raise NothingToTryError(_("The course shows no student."))
