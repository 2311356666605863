"""The catalogue, past results and messages, with a Moodle site's token."""

from contextlib import closing

from sqlalchemy.orm import Session

from courselight.adapters.moodle.web_services import omissions
from courselight.adapters.moodle.web_services.course import MoodleCourse
from courselight.adapters.moodle.web_services.gradebook import course_total
from courselight.adapters.moodle.web_services.needs import Function
from courselight.adapters.moodle.web_services.site import catalogue, completions, send_message
from courselight.errors import LastingError
from courselight.i18n import _
from courselight.records.catalogue import CatalogueCourse
from courselight.records.members import Member
from courselight.services.lms import FinalResult, LmsAccount, LmsMessage
from courselight.services.moodle.connections import may_call, moodle_id, open_client, open_course
from courselight.services.site import Site
from courselight.store.tables.courses import Course


class MoodleAccount:
    def has_site_access(self, session: Session, deployment_id: int) -> bool:
        return may_call(session, deployment_id, Function.COURSES)

    def catalogue(self, site: Site, deployment_id: int) -> list[CatalogueCourse]:
        with closing(open_client(site, deployment_id)) as client:
            return catalogue(client)

    def students(self, site: Site, deployment_id: int, course_lms_id: str) -> list[Member]:
        with closing(open_client(site, deployment_id)) as client:
            return list(MoodleCourse(client, course_lms_id).students.values())

    def final_results(self, site: Site, course: Course) -> list[FinalResult]:
        with closing(open_client(site, course.deployment_id)) as client:
            there = open_course(site, client, course)
            reports = there.reports + there.reports_of_those_who_left()
            # Outcomes teach the models, so none is made from part of the truth.
            if gap := omissions.of_people(there) or omissions.of_marks(there):
                raise LastingError(gap)
            totals = {one.userid: course_total(one, there.own_columns) for one in reports}
            completed = completions(there)
            return [
                FinalResult(str(student), totals.get(student), completed.get(student))
                for student in there.students
            ]

    def can_send(self, session: Session, course: Course, sender_id: int | None) -> bool:
        return may_call(session, course.deployment_id, Function.SEND)

    def send(self, site: Site, message: LmsMessage) -> None:
        recipient = moodle_id(message.recipient.subject, message.recipient.lms_id)
        with closing(open_client(site, message.course.deployment_id, seconds=30)) as client:
            send_message(client, recipient, _text_of(message))


def _text_of(message: LmsMessage) -> str:
    """Moodle's messages have no subject, and all come from the token's account."""
    names = {"course": message.course.title, "sender": message.sender and message.sender.name}
    footer = (
        _("From %(sender)s, %(course)s. Please write to them directly: replies here are not read.")
        if names["sender"]
        else _("About %(course)s. Replies here are not read.")
    )
    return "\n\n".join([message.subject, message.body, footer % names])


account: LmsAccount = MoodleAccount()
