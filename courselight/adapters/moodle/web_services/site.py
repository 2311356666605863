"""What a token does beyond syncing one course: the catalogue, final results and messages."""

from courselight.adapters.moodle.web_services import replies
from courselight.adapters.moodle.web_services.client import Client, RefusedError, UnforeseenError
from courselight.adapters.moodle.web_services.course import MoodleCourse
from courselight.adapters.moodle.web_services.needs import Function
from courselight.errors import LastingError, PassingError
from courselight.i18n import _
from courselight.records.catalogue import CatalogueCourse

_PLAIN_TEXT = 2


def catalogue(client: Client) -> list[CatalogueCourse]:
    return [
        CatalogueCourse(
            lms_id=str(course.id),
            context_id=str(course.id),
            title=course.fullname,
            category=course.categoryname or None,
            description=course.summary or None,
            instructor=", ".join(contact.fullname for contact in course.contacts) or None,
            starts_at=replies.moment(course.startdate),
            ends_at=replies.moment(course.enddate),
            visible=course.visible,
            open="self" in course.enrollmentmethods,
            url=f"{client.site_url}/course/view.php?id={course.id}",
        )
        for course in client.call(
            Function.COURSES, replies.Courses, moodlewssettingfilter=1
        ).courses
        if course.categoryid
    ]


def completions(course: MoodleCourse) -> dict[int, bool]:
    """Who completed the course, at one call a student. Empty where it has no rules for that."""
    completed = {}
    for student in course.students if course.settings.enablecompletion else ():
        try:
            found = course.client.about_person(
                Function.COURSE_COMPLETION, replies.CourseCompletion, student, courseid=course.id
            )
        except RefusedError as refusal:
            if refusal.code == "nocriteriaset":
                break
            if refusal.code != "usernotenroled":  # Moodle's spelling
                raise
        else:
            if found:
                completed[student] = found.completionstatus.completed
    return completed


def send_message(client: Client, recipient: str, text: str) -> None:
    """To one person a call: a batch with a bad recipient delivers the rest and then fails."""
    message = {"touserid": recipient, "text": text, "textformat": _PLAIN_TEXT}
    try:
        [sent] = client.call(Function.SEND, list[replies.Sent], messages=[message])
    except UnforeseenError as error:
        if error.code in ("disabled", "invalidparameter"):
            raise
        raise PassingError(str(error)) from None
    if sent.msgid < 0:
        raise LastingError(_("Moodle did not deliver the message: %s") % sent.errormessage)
