"""The LTI side of a small LMS: it signs real launches and grants real service tokens."""

import secrets
from typing import Any

import jwt
from flask import Blueprint, abort, render_template_string, request
from flask.typing import ResponseReturnValue

from courselight.clock import Clock, system_clock
from courselight.errors import CourselightError
from courselight.lti.key_sets import KeySets
from courselight.lti.registration import PlatformDetails
from courselight.lti.signing import SigningKey
from courselight.lti.tool_description import ToolUrls
from courselight.lti.vocabulary import CLAIM, RESOURCE_LINK
from courselight.transport import Transport

INSTRUCTOR = "http://purl.imsglobal.org/vocab/lis/v2/membership#Instructor"
LEARNER = "http://purl.imsglobal.org/vocab/lis/v2/membership#Learner"

_POSTING_PAGE = """<!doctype html><html lang="en"><title>Opening Courselight</title>
<form method="post" action="{{ action }}">
{% for name, value in fields.items() %}<input type="hidden" name="{{ name }}" value="{{ value }}">
{% endfor %}<noscript><button>Continue</button></noscript>
</form><script>document.forms[0].submit()</script></html>"""


def posting_page(action: str, fields: dict[str, str]) -> str:
    return render_template_string(_POSTING_PAGE, action=action, fields=fields)


def person_in_course(
    subject: str, name: str | None, role: str, context_id: str, title: str
) -> dict[str, Any]:
    """The claims that say who is launching where."""
    return {
        "sub": subject,
        "name": name,
        f"{CLAIM}roles": [role],
        f"{CLAIM}context": {"id": context_id, "title": title},
    }


class LtiPlatform:
    """Register `blueprint` with the LMS at `url`, and `details` with the tool at `tool_url`."""

    def __init__(self, url: str, tool_url: str, clock: Clock = system_clock) -> None:
        self.details = PlatformDetails(
            name="Demo LMS",
            issuer=url,
            client_id="courselight-demo",
            deployment_id="1",
            auth_url=f"{url}/lti/auth",
            token_url=f"{url}/lti/token",
            jwks_url=f"{url}/lti/jwks",
        )
        self.tool = ToolUrls(tool_url)
        self.key = SigningKey.generate()
        self.clock = clock
        self.transport = Transport(seconds=5)
        self._tool_keys = KeySets(self.transport, clock)
        self._launches: dict[str, dict[str, Any]] = {}
        self.blueprint = Blueprint("lti", __name__, url_prefix="/lti")
        self.blueprint.add_url_rule("/jwks", view_func=self.jwks)
        self.blueprint.add_url_rule("/auth", view_func=self.authorize)
        self.blueprint.add_url_rule("/token", view_func=self.grant_token, methods=["POST"])

    def launch_page(self, claims: dict[str, Any]) -> str:
        """The page to show in the frame. It starts a launch with these claims."""
        return posting_page(self.tool.login, self.login_fields(claims))

    def login_fields(self, claims: dict[str, Any]) -> dict[str, str]:
        hint = secrets.token_urlsafe(16)
        self._launches[hint] = claims
        return {
            "iss": self.details.issuer,
            "client_id": self.details.client_id,
            "login_hint": str(claims.get("sub", "anonymous")),
            "lti_message_hint": hint,
            "target_link_uri": self.tool.launch,
        }

    def launch_claims(self, nonce: str, claims: dict[str, Any]) -> dict[str, Any]:
        usual = {
            "iss": self.details.issuer,
            "aud": self.details.client_id,
            "nonce": nonce,
            f"{CLAIM}version": "1.3.0",
            f"{CLAIM}message_type": RESOURCE_LINK,
            f"{CLAIM}deployment_id": self.details.deployment_id,
            f"{CLAIM}target_link_uri": self.tool.launch,
            f"{CLAIM}resource_link": {"id": "course-menu"},
        }
        return usual | claims

    def jwks(self) -> ResponseReturnValue:
        return {"keys": [self.key.public_jwk]}

    def authorize(self) -> ResponseReturnValue:
        asked = request.args
        if (asked["client_id"], asked["redirect_uri"]) != (
            self.details.client_id,
            self.tool.launch,
        ):
            abort(400)
        if claims := self._launches.get(asked["lti_message_hint"]):
            token = self.key.sign(self.launch_claims(asked["nonce"], claims), self.clock())
            outcome = {"id_token": token}
        else:
            outcome = {"error": "launch_no_longer_valid"}
        return posting_page(self.tool.launch, outcome | {"state": asked["state"]})

    def grant_token(self) -> ResponseReturnValue:
        try:
            self.read_tool_token(request.form["client_assertion"], self.details.token_url)
        except (jwt.PyJWTError, CourselightError) as error:
            return {"error": "invalid_client", "error_description": str(error)}, 401
        return self.issue_token(request.form["scope"].split())

    def issue_token(self, scopes: list[str]) -> dict[str, Any]:
        token = secrets.token_urlsafe(16)
        about = {"token_type": "Bearer", "expires_in": 3600, "scope": " ".join(scopes)}
        return {"access_token": token, **about}

    def read_tool_token(self, token: str, audience: str) -> dict[str, Any]:
        key = self._tool_keys.key(self.tool.jwks, jwt.get_unverified_header(token)["kid"])
        return jwt.decode(token, key, ["RS256"], audience=audience, issuer=self.details.client_id)
