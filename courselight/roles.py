"""What a person is in one course."""

from enum import StrEnum


class Role(StrEnum):
    INSTRUCTOR = "instructor"
    ASSISTANT = "assistant"
    DESIGNER = "designer"
    STUDENT = "student"
    OBSERVER = "observer"
    LMS_ADMIN = "lms_admin"  # runs the LMS but is not enrolled in this course
    UNKNOWN = "unknown"


STAFF = frozenset({Role.INSTRUCTOR, Role.ASSISTANT, Role.DESIGNER})
