"""A person's role in a course, from LTI's role URIs.

Only `membership` roles describe the course: Canvas sends institution roles whatever the course.
"""

from collections.abc import Collection

from courselight.roles import Role

_LIS = "http://purl.imsglobal.org/vocab/lis/v2/"
_TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"
_ADMINISTRATORS = {
    "Administrator",
    f"{_LIS}membership#Administrator",
    f"{_LIS}person#Administrator",
    f"{_LIS}institution/person#Administrator",
    f"{_LIS}system/person#Administrator",
    f"{_LIS}system/person#SysAdmin",
}

# In order of precedence. An assistant is also sent as an instructor, so comes first.
_ROLES = {
    "TeachingAssistant": Role.ASSISTANT,
    "Instructor#Grader": Role.ASSISTANT,
    "Instructor": Role.INSTRUCTOR,
    "ContentDeveloper": Role.DESIGNER,
    "Learner": Role.STUDENT,
    "Mentor": Role.OBSERVER,
}


def course_role(uris: Collection[str]) -> Role:
    held = {name for uri in uris for name in _course_names(uri)}
    otherwise = Role.LMS_ADMIN if is_administrator(uris) else Role.UNKNOWN
    return next((role for name, role in _ROLES.items() if name in held), otherwise)


def is_administrator(uris: Collection[str]) -> bool:
    return not _ADMINISTRATORS.isdisjoint(uris)


def is_test_user(uris: Collection[str]) -> bool:
    return _TEST_USER in uris


def _course_names(uri: str) -> tuple[str, ...]:
    """`membership/Learner#Instructor` is a kind of learner: a sub-role counts as its principal."""
    if ":" not in uri:
        return (uri,)
    if not uri.startswith((f"{_LIS}membership#", f"{_LIS}membership/")):
        return ()
    name = uri.removeprefix(f"{_LIS}membership")[1:]
    if name.startswith("Instructor#TeachingAssistant"):  # ...Section, ...Group and the like
        return ("TeachingAssistant",)
    return name, name.partition("#")[0]
