"""Noticing what Moodle left out without saying so, by holding one reply against another."""

from courselight.adapters.moodle.web_services import replies
from courselight.adapters.moodle.web_services.client import grant
from courselight.adapters.moodle.web_services.course import MoodleCourse
from courselight.adapters.moodle.web_services.gradebook import percent
from courselight.adapters.moodle.web_services.needs import Function
from courselight.errors import CourselightError
from courselight.i18n import _, ngettext


def of_people(course: MoodleCourse) -> str | None:
    listed = course.members.keys()
    try:
        graded = {report.userid for report in course.reports}
    except CourselightError:
        return _("The class list could not be checked against the gradebook.")
    if missing := len(graded.union(*course.holders.values()) - listed):
        text = ngettext(
            "Moodle left %d person off the class list.",
            "Moodle left %d people off the class list.",
            missing,
        )
        return f"{text % missing} {grant('moodle/user:viewdetails', 'moodle/site:accessallgroups')}"
    return None


def of_contents(course: MoodleCourse) -> str | None:
    if all(
        section.uservisible and all(module.uservisible for module in section.modules)
        for section in course.sections
    ):
        return None
    cure = grant("moodle/course:ignoreavailabilityrestrictions", "moodle/course:viewhiddensections")
    return _("Moodle keeps restricted sections or activities closed.") + " " + cure


def of_grade_items(course: MoodleCourse) -> str | None:
    grades = [grade for report in course.reports for grade in report.gradeitems]
    if not course.reports:
        return None
    every = course.client.call(Function.GRADE_ITEMS, replies.GradeItems, courseid=course.id).items
    if missing := len(
        {one.id for one in every} - {one.id for one in grades} - {*course.own_columns}
    ):
        text = ngettext(
            "Moodle left out %d gradebook item.", "Moodle left out %d gradebook items.", missing
        )
        cure = grant("moodle/grade:viewhidden", "moodle/course:viewhiddenactivities", "mod/…:view")
        return f"{text % missing} {cure}"
    hidden = [one for one in grades if one.gradeishidden and one.gradedategraded]
    if hidden and all(one.graderaw is None for one in hidden):
        return _("Moodle withholds unreleased marks.") + " " + grant("moodle/grade:viewhidden")
    if any(one.graderaw and percent(one) is None and one.grademax is None for one in grades):
        return _(
            "Marks have no scale. In the course's grade settings, show ranges in the user report."
        )
    return None


def of_marks(course: MoodleCourse) -> str | None:
    """Of single students, who would then seem not to have done the work."""
    enrolled = {key for key, student in course.students.items() if student.active}
    if missing := len(enrolled - {report.userid for report in course.reports}):
        text = ngettext(
            "Moodle's gradebook leaves out %d student.",
            "Moodle's gradebook leaves out %d students.",
            missing,
        )
        return f"{text % missing} " + _("A Moodle admin must add their role to the graded roles.")
    if len({len(report.gradeitems) for report in course.reports}) > 1:
        return _("Moodle withholds some students' marks.") + " " + grant("moodle/grade:viewhidden")
    return None
