"""Every function that we call, and every capability that the token's account needs."""

from dataclasses import dataclass
from enum import StrEnum
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from courselight.i18n import N_


class Function(StrEnum):
    SITE_INFO = "core_webservice_get_site_info"
    COURSES = "core_course_get_courses_by_field"
    CONTENTS = "core_course_get_contents"
    PEOPLE = "core_enrol_get_enrolled_users"
    PEOPLE_WHO_CAN = "core_enrol_get_enrolled_users_with_capability"
    GRADE_ITEMS = "core_grades_get_gradeitems"
    GRADES = "gradereport_user_get_grade_items"
    SUBMISSIONS = "mod_assign_get_submissions"
    ATTEMPTS = "mod_quiz_get_user_quiz_attempts"
    ATTEMPTS_BEFORE_5 = "mod_quiz_get_user_attempts"
    DISCUSSIONS = "mod_forum_get_forum_discussions"
    POSTS = "mod_forum_get_discussion_posts"
    ACTIVITY_COMPLETION = "core_completion_get_activities_completion_status"
    COURSE_COMPLETION = "core_completion_get_course_completion_status"
    SEND = "core_message_send_instant_messages"
    LOG = "local_courselight_get_log"


@dataclass(frozen=True)
class Capability:
    name: str
    purpose: str
    refuses: tuple[Function, ...] = ()  # without it; the others only make Moodle leave things out
    title: str | None = None  # by which an English refusal names it


_CONTENTS = N_("List the course's contents")
# Other modules let everyone who is signed in see them.
_GUARDED_MODULES = (
    *("assign", "bigbluebuttonbn", "data", "feedback", "glossary", "h5pactivity"),
    *("lti", "quiz", "workshop"),
)

CAPABILITIES = (
    Capability("webservice/rest:use", N_("Call web services")),
    Capability("moodle/course:view", N_("Enter courses without being enrolled")),
    Capability("moodle/course:viewhiddencourses", N_("Read past courses that are hidden")),
    Capability("moodle/user:viewdetails", N_("List people")),
    Capability("moodle/course:useremail", N_("Read email addresses")),
    Capability("moodle/course:viewhiddenuserfields", N_("Read last access")),
    Capability(
        "moodle/course:enrolreview",
        N_("List people"),
        (Function.PEOPLE, Function.PEOPLE_WHO_CAN),
        "Review course enrolments",
    ),
    Capability("moodle/course:viewsuspendedusers", N_("Read the work of those who left")),
    Capability(
        "moodle/role:review",
        N_("Tell staff from students"),
        (Function.PEOPLE_WHO_CAN,),
        "Review permissions for others",
    ),
    Capability(
        "moodle/site:accessallgroups",
        N_("Read all groups"),
        (Function.PEOPLE,),
        "Access all groups",
    ),
    Capability("moodle/course:viewhiddengroups", N_("Read all groups")),
    Capability("moodle/course:viewhiddenactivities", _CONTENTS),
    Capability("moodle/course:viewhiddensections", _CONTENTS),
    Capability("moodle/course:ignoreavailabilityrestrictions", _CONTENTS),
    *(Capability(f"mod/{module}:view", _CONTENTS) for module in _GUARDED_MODULES),
    Capability("gradereport/user:view", N_("Read marks"), (Function.GRADES,), "View user report"),
    Capability(
        "moodle/grade:viewall", N_("Read marks"), (Function.GRADES,), "View grades of other users"
    ),
    Capability("moodle/grade:viewhidden", N_("Read marks that are not released yet")),
    Capability("mod/assign:viewgrades", N_("Read when work was handed in")),
    Capability(
        "mod/quiz:viewreports",
        N_("Read quiz attempts"),
        (Function.ATTEMPTS, Function.ATTEMPTS_BEFORE_5),
    ),
    Capability("mod/forum:viewdiscussion", N_("Count posts"), (Function.DISCUSSIONS,)),
    Capability("mod/forum:viewqandawithoutposting", N_("Count posts")),
    Capability("report/progress:view", N_("Read completion"), (Function.ACTIVITY_COMPLETION,)),
    Capability("report/completion:view", N_("Read completion"), (Function.COURSE_COMPLETION,)),
    Capability("moodle/site:sendmessage", N_("Send messages"), (Function.SEND,)),
    Capability("moodle/site:messageanyuser", N_("Send messages")),
    Capability("local/courselight:readlog", N_("Read clicks through the plugin"), (Function.LOG,)),
)


def lacking(function: Function, refusal: str) -> list[str]:
    """The capability that a refusal names, or, in another language, all that it could mean."""
    possible = [one for one in CAPABILITIES if function in one.refuses]
    named = [one for one in possible if one.title and one.title in refusal]
    return [one.name for one in named or possible]


def role_preset() -> bytes:
    """The file from which Moodle's "Add a new role" makes a role with just these capabilities."""
    role = Element("role")
    described = {
        "shortname": "courselight",
        "name": "Courselight",
        "description": "",
        "archetype": "",
    }
    for name, text in described.items():
        SubElement(role, name).text = text
    SubElement(SubElement(role, "contextlevels"), "level").text = "system"
    permissions = SubElement(role, "permissions")
    for capability in CAPABILITIES:
        SubElement(permissions, "allow").text = capability.name
    indent(role)
    return bytes(tostring(role, encoding="utf-8", xml_declaration=True))
