"""The tour's three LMSs: a plain LTI platform, a Moodle and a Canvas."""

from dataclasses import asdict
from html import escape
from itertools import count
from urllib.parse import urlsplit

from flask import request

from courselight.lti.vocabulary import CLAIM, GRADES_CLAIM, TOOL_CONFIGURATION
from courselight.roles import Role
from courselight.text import cleaned
from tests.support import moodle as fake_moodle
from tests.support.canvas import Canvas, with_a_class
from tests.support.factories import enrol, member
from tests.support.jobs import queue_job, run_due_jobs
from tests.support.lms import ASSISTANT, INSTRUCTOR, LIS, Lms, claims_of
from tests.support.tour.submitting import send

ROLES = {
    "instructor": INSTRUCTOR,
    "assistant": ASSISTANT,
    "designer": f"{LIS}membership#ContentDeveloper",
    "observer": f"{LIS}membership#Mentor",
}


def registered_lms(site, serve, admin, say):
    """It also offers Dynamic Registration, as a new client each time."""
    lms, numbers = Lms(site, serve), count()
    configuration = {
        "issuer": lms.url,
        "authorization_endpoint": lms.details.auth_url,
        "token_endpoint": lms.details.token_url,
        "jwks_uri": lms.details.jwks_url,
        "registration_endpoint": f"{lms.url}/register",
    }

    @lms.app.post("/register")
    def register():
        answer = {"client_id": f"new-{next(numbers)}", TOOL_CONFIGURATION: {"deployment_id": 1}}
        return request.json | answer

    lms.app.get("/configuration", endpoint="configuration")(lambda: configuration)
    details = {name: value for name, value in asdict(lms.details).items() if isinstance(value, str)}
    send(admin, "/admin/platforms/", **details | {"name": say("Platform")})
    return lms.register()


def launch_claims(lms, role, say):
    context = {"id": "c1", "title": say("Course"), "label": say("Label")}
    claims = claims_of(role, ROLES[role], name=say(role.title()))
    return claims | {f"{CLAIM}context": context, GRADES_CLAIM: lms.services()[GRADES_CLAIM]}


def launch_staff(app, lms, say):
    """Their first launch makes the course. Gives their memberships by role."""
    for role in ROLES:
        reply = lms.launch(app.test_client(), launch_claims(lms, role, say), follow=False)
        assert reply.status_code == 303, reply.text
    return {role: member(lms.site, role) for role in ROLES}


def refuse_roster(app, lms, say):
    """Leaves a failed job, in the LMS's own words."""
    lms.replies[urlsplit(lms.details.token_url).path] = [(say("LMS error"), 400)]
    lms.launch(
        app.test_client(), launch_claims(lms, "instructor", say) | lms.services(), follow=False
    )
    run_due_jobs(lms.site, only=["read_roster"], tolerate_failures=True)


def connected_canvas(site, serve, say):
    canvas = with_a_class(Canvas(site, serve))
    canvas.course["name"] = say("Canvas course")
    for enrolment in canvas.enrollments:
        enrolment["user"]["name"] = say(f"Canvas user {enrolment['user_id']}")
    for key, assignment in canvas.assignments.items():
        assignment["name"] = say(f"Canvas assignment {key}")
    canvas.install(admin_token=True, title=cleaned(canvas.course["name"]))
    canvas.connect()
    return canvas


def connected_moodle(site, serve, say):
    moodle = fake_moodle.served(serve)
    moodle.course["fullname"] = escape(say("Moodle course"))
    moodle.name_of = lambda user: say(f"Moodle user {user}")
    moodle.ours = fake_moodle.connected_course(site, moodle, title=cleaned(say("Moodle course")))
    moodle.teacher = enrol(site, moodle.ours, Role.INSTRUCTOR, lms_id=str(fake_moodle.TEACHER))
    queue_job(site, "sync_course", course_id=moodle.ours.id)
    return moodle
