"""Canvas's catalogue, final results and Conversations."""

from contextlib import closing

from sqlalchemy.orm import Session

from courselight.adapters.canvas.catalogue import read_catalogue
from courselight.adapters.canvas.client import CanvasClient
from courselight.adapters.canvas.course import CanvasCourse
from courselight.adapters.canvas.coursework import Coursework
from courselight.adapters.canvas.totals import completions, course_totals
from courselight.errors import LastingError, NotTakenError, PassingError
from courselight.i18n import _
from courselight.records.catalogue import CatalogueCourse
from courselight.records.members import Member
from courselight.services.canvas import courses
from courselight.services.canvas.credentials import client_for
from courselight.services.lms import FinalResult, LmsAccount, LmsMessage
from courselight.services.site import Site
from courselight.store.tables.canvas import CanvasToken
from courselight.store.tables.courses import Course

_LONGEST_SUBJECT = 255


class CanvasAccount:
    def has_site_access(self, session: Session, deployment_id: int) -> bool:
        return courses.live_admin_token(session, deployment_id) is not None

    def catalogue(self, site: Site, deployment_id: int) -> list[CatalogueCourse]:
        with closing(_as_admin(site, deployment_id)) as client:
            return read_catalogue(client)

    def students(self, site: Site, deployment_id: int, course_lms_id: str) -> list[Member]:
        with closing(_as_admin(site, deployment_id)) as client:
            course = CanvasCourse(client, course_lms_id, site.now())
            return [course.member(one) for one in course.students]

    def final_results(self, site: Site, course: Course) -> list[FinalResult]:
        with site.database.read() as session:
            own = courses.own_columns(site, session, course)
        with closing(_as_admin(site, course.deployment_id)) as client:
            in_canvas = CanvasCourse(client, courses.course_reference(course), site.now())
            totals, completed = course_totals(Coursework(in_canvas, own)), completions(in_canvas)
        return [FinalResult(one, total, completed.get(one)) for one, total in totals.items()]

    def can_send(self, session: Session, course: Course, sender_id: int | None) -> bool:
        return _sending_token(session, course, sender_id) is not None

    def send(self, site: Site, message: LmsMessage) -> None:
        with site.database.read() as session:
            sender_id = message.sender.id if message.sender else None
            token = _sending_token(session, message.course, sender_id)
        if token is None:
            raise LastingError(_("The sender has not connected Canvas in this course."))
        with closing(client_for(site, token)) as client:
            try:
                course = CanvasCourse(client, courses.course_reference(message.course), site.now())
                recipient = course.user_id(courses.user_reference(message.recipient))
            except PassingError as error:
                raise NotTakenError(str(error)) from None
            fields = {
                "recipients": [recipient],
                "subject": message.subject[:_LONGEST_SUBJECT],
                "body": message.body,
                "context_code": f"course_{course.facts.id}",
                "force_new": True,  # or Canvas adds it to an old thread and drops the subject
            }
            client.post("conversations", fields)


def _as_admin(site: Site, deployment_id: int) -> CanvasClient:
    with site.database.read() as session:
        token = courses.live_admin_token(session, deployment_id)
    if token is None:
        raise LastingError(_("This needs the token of a Canvas admin."))
    return client_for(site, token)


def _sending_token(session: Session, course: Course, sender_id: int | None) -> CanvasToken | None:
    """Canvas sends in the name of the token's owner, so nobody's token stands in for another's."""
    if sender_id is None:
        return courses.live_admin_token(session, course.deployment_id)
    token = courses.own_token(session, course.id, sender_id)
    return token if token and token.alive else None


account: LmsAccount = CanvasAccount()
