"""Who takes the tour, and where each of them begins."""

from dataclasses import dataclass
from urllib.parse import urlencode, urlsplit

from courselight.services.lti.invitations import invite
from courselight.services.reminders.stop_links import stop_link
from courselight.store.tables.courses import Course, Membership
from tests.support.canvas import Canvas
from tests.support.clients import admin_client, client_of
from tests.support.lms import Lms
from tests.support.moodle import Moodle


@dataclass
class Cast:
    course: Course
    members: dict[str, Membership]  # by role; "admin" and "public" have no membership
    unlinked: dict[str, list[str]]  # by role: pages to which only a form or an LMS leads
    lms: Lms
    canvas: Canvas
    moodle: Moodle

    @property
    def home(self):
        return f"/courses/{self.course.id}"

    def clients(self, app):
        signed_in = {role: client_of(app, member) for role, member in self.members.items()}
        return signed_in | {"admin": admin_client(app), "public": app.test_client()}

    def entrances(self):
        """By role, the URLs from which links lead to all the others."""
        first = {role: [f"/courses/{member.course_id}/"] for role, member in self.members.items()}
        first |= {"admin": ["/admin/"], "public": self._public_urls()}
        return {role: urls + self.unlinked.get(role, []) for role, urls in first.items()}

    def single_use_urls(self):
        """Public pages that open once. Each call gives new URLs."""
        link = urlsplit(invite(self.lms.site))
        configuration = urlencode({"openid_configuration": f"{self.lms.url}/configuration"})
        consent = urlencode(self.canvas.agree(self.canvas.consent_link()))
        return [f"{link.path}?{link.query}&{configuration}", f"/canvas/consent?{consent}"]

    def _public_urls(self):
        stop = stop_link(self.lms.site, self.course.id, self.members["student"].person_id)
        login = urlencode(self.lms.login_fields({}) | {"lti_storage_target": "_parent"})
        documents = ["/healthz", "/lti/jwks", "/lti/canvas.json", "/lti/logo.svg"]
        return ["/admin/sign-in", urlsplit(stop).path, f"/lti/login?{login}", *documents]
