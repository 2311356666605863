"""One Canvas course and its people, each read once for a whole sync."""

from datetime import datetime
from urllib.parse import quote

from courselight.adapters.canvas import replies
from courselight.adapters.canvas.client import CanvasClient
from courselight.adapters.fetching import fetched_once
from courselight.i18n import _
from courselight.records.members import Member
from courselight.roles import Role

_STUDENT, _TEST_STUDENT = "StudentEnrollment", "StudentViewEnrollment"
_ROLES = {
    "TeacherEnrollment": Role.INSTRUCTOR,
    "TaEnrollment": Role.ASSISTANT,
    "DesignerEnrollment": Role.DESIGNER,
    "ObserverEnrollment": Role.OBSERVER,
    _STUDENT: Role.STUDENT,
    _TEST_STUDENT: Role.STUDENT,
}
_INVITED = ("invited", "creation_pending")
_COUNTED = ("active", *_INVITED)  # in `total_students`


class CanvasCourse:
    """`reference` is a numeric id or `lti_context_id:…`, and `reader_id` the token's teacher."""

    def __init__(
        self, client: CanvasClient, reference: str, now: datetime, reader_id: str | None = None
    ) -> None:
        self.client = client
        self._now = now
        self._reader_id = reader_id
        wanted = {"include[]": ["term", "total_students"]}
        self.facts = client.get(replies.Course, f"courses/{_segment(reference)}", wanted)
        self.path = f"courses/{self.facts.id}"

    def user_id(self, reference: str) -> str:
        """The numeric id of someone in this course, as from `lti_1_3_id:…`."""
        return self.client.get(replies.User, f"{self.path}/users/{_segment(reference)}").id

    @fetched_once
    def enrollments(self) -> list[replies.Enrollment]:
        """One for each person, role and section.

        Whoever has yet to accept an invitation cannot take part, and is not on the LTI roster.
        """
        return [one for one in self._listed if one.enrollment_state not in _INVITED]

    @fetched_once
    def students(self) -> list[replies.Enrollment]:
        return [one for one in self.enrollments if one.type == _STUDENT]

    def members(self) -> list[Member]:
        return [self.member(one) for one in self.enrollments]

    def member(self, enrollment: replies.Enrollment) -> Member:
        state, section = enrollment.enrollment_state, enrollment.course_section_id
        stays = state == "active" or (state == "completed" and self._is_over)
        return Member(
            lms_id=enrollment.user_id,
            name=enrollment.user.name if enrollment.user else None,
            role=_ROLES.get(enrollment.type, Role.UNKNOWN),
            active=stays,
            test_user=enrollment.type == _TEST_STUDENT,
            groups=[section] if section else None,
            limited_to_groups=enrollment.limit_privileges_to_course_section,
            enrolled_at=enrollment.created_at,
            left_at=None if stays else enrollment.updated_at,
            last_access_at=enrollment.last_activity_at,
        )

    @property
    def sees_some_sections_only(self) -> bool:
        """Canvas then leaves the other sections out of every list without saying so."""
        own = [one for one in self.enrollments if one.user_id == self._reader_id]
        limited = bool(own) and all(one.limit_privileges_to_course_section for one in own)
        return limited and (self.facts.total_students is None or self._unlisted > 0)

    @property
    def gap(self) -> str | None:
        if self.sees_some_sections_only:
            return _(
                "The teacher who connected Canvas may see only some sections. "
                "Someone who sees the whole class needs to connect."
            )
        if self._unlisted > 0:
            total = self.facts.total_students or 0
            counts = {"listed": total - self._unlisted, "total": total}
            return _("Canvas listed %(listed)d of its %(total)d students.") % counts
        return None

    @fetched_once
    def _listed(self) -> list[replies.Enrollment]:
        states = {"state[]": [*_COUNTED, "completed", "inactive"]}
        return self.client.every(replies.Enrollment, f"{self.path}/enrollments", states)

    @property
    def _unlisted(self) -> int:
        students = (one for one in self._listed if one.type == _STUDENT)
        listed = {one.user_id for one in students if one.enrollment_state in _COUNTED}
        return (self.facts.total_students or 0) - len(listed)

    @fetched_once
    def _is_over(self) -> bool:
        """Until then, an enrolment that was concluded is that of a student who left."""
        ended = self.facts.ends_at is not None and self.facts.ends_at < self._now
        return ended or not any(one.enrollment_state == "active" for one in self.students)


def _segment(reference: str) -> str:
    return quote(reference, safe=":")
