"""Every course of a Canvas site, as an admin's token sees it."""

from courselight.adapters.canvas import replies
from courselight.adapters.canvas.client import CanvasClient
from courselight.records.catalogue import CatalogueCourse

_INCLUDES = ["term", "teachers", "account_name", "public_description", "lti_context_id"]


def read_catalogue(client: CanvasClient) -> list[CatalogueCourse]:
    query = {"include[]": _INCLUDES, "blueprint": "false"}
    return [
        CatalogueCourse(
            lms_id=course.id,
            title=course.name or course.course_code or course.id,
            context_id=course.lti_context_id,
            series=course.course_code,
            category=course.account_name,
            description=course.public_description,
            instructor=course.teachers[0].display_name if course.teachers else None,
            starts_at=course.starts_at,
            ends_at=course.ends_at,
            timezone=course.time_zone,
            visible=course.workflow_state in ("available", "completed"),
            open=False if course.workflow_state == "completed" else None,
            url=f"{client.origin}/courses/{course.id}",
        )
        for course in client.every(replies.Course, "accounts/self/courses", query)
    ]
