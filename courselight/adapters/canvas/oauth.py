"""Canvas's OAuth2 endpoints, through which a teacher lets us act in their name."""

from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import urlencode

from courselight.adapters.canvas.client import DeadTokenError, parsed
from courselight.adapters.canvas.replies import Reply, User
from courselight.errors import CourselightError, LastingError, NotTakenError, PassingError
from courselight.i18n import _
from courselight.transport import Transport

SCOPES = (
    "url:GET|/api/v1/courses/:id",
    "url:GET|/api/v1/courses/:course_id/users/:id",
    "url:GET|/api/v1/courses/:course_id/enrollments",
    "url:GET|/api/v1/courses/:course_id/modules",
    "url:GET|/api/v1/courses/:course_id/modules/:module_id/items",
    "url:GET|/api/v1/courses/:course_id/assignments",
    "url:GET|/api/v1/courses/:course_id/assignment_groups",
    "url:GET|/api/v1/courses/:course_id/students/submissions",
    "url:GET|/api/v1/courses/:course_id/analytics/activity",
    "url:GET|/api/v1/courses/:course_id/analytics/users/:student_id/activity",
    "url:GET|/api/v1/courses/:course_id/discussion_topics",
    "url:GET|/api/v1/courses/:course_id/discussion_topics/:topic_id/view",
    "url:GET|/api/v1/groups/:group_id/discussion_topics/:topic_id/view",
    "url:POST|/api/v1/conversations",
)


class Grant(Reply):
    access_token: str
    refresh_token: str | None = None  # a refresh leaves the old one in force
    expires_in: int | None = None
    user: User | None = None


class _Refusal(Reply):
    error: str = ""
    error_description: str = ""


@dataclass(frozen=True)
class DeveloperKey:
    origin: str
    client_id: str
    secret: str = field(repr=False)
    redirect_uri: str

    def exchange(self, transport: Transport, code: str) -> Grant:
        return self._grant(transport, grant_type="authorization_code", code=code)

    def refresh(self, transport: Transport, refresh_token: str) -> Grant:
        try:
            return self._grant(transport, grant_type="refresh_token", refresh_token=refresh_token)
        except PassingError as error:
            raise NotTakenError(str(error)) from None

    def _grant(self, transport: Transport, **proof: str) -> Grant:
        client = {"client_id": self.client_id, "client_secret": self.secret}
        fields = {**client, **proof, "redirect_uri": self.redirect_uri}
        reply = transport.request("POST", f"{self.origin}/login/oauth2/token", data=fields)
        if reply.status_code == 200:
            return parsed(Grant, reply)
        if reply.status_code in (400, 401):
            refusal = parsed(_Refusal, reply)
            if refusal.error == "invalid_grant" or refusal.error_description.endswith("not found"):
                raise DeadTokenError(_("Canvas no longer accepts this consent. Connect again."))
            # A mistyped secret must not cost every teacher their consent.
            raise LastingError(
                _("Canvas refuses Courselight's API developer key. An admin can check it.")
            )
        raise PassingError(_("Canvas gave no access token (HTTP %d).") % reply.status_code)


def consent_url(origin: str, client_id: str, redirect_uri: str, state: str) -> str:
    query = {"client_id": client_id, "response_type": "code", "redirect_uri": redirect_uri}
    query |= {"state": state, "scope": " ".join(SCOPES)}
    return f"{origin}/login/oauth2/auth?{urlencode(query)}"


def revoke(transport: Transport, origin: str, access_token: str) -> None:
    """A courtesy: we forget the token whether or not Canvas hears of it."""
    with suppress(CourselightError):
        headers = {"Authorization": f"Bearer {access_token}"}
        transport.request("DELETE", f"{origin}/login/oauth2/token", headers=headers)
