"""An LMS on loopback that launches, lists rosters and keeps a gradebook, with real LMSs' habits."""

import json
from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

import jwt
import pytest
from flask import Flask, abort, request

from courselight.demo.platform import INSTRUCTOR, LEARNER, LtiPlatform, person_in_course
from courselight.lti.vocabulary import (
    CLAIM,
    COLUMN_SCOPE,
    DEEP_LINKING,
    DEEP_LINKING_CLAIM,
    GRADES_CLAIM,
    RESULT_SCOPE,
    ROSTER_CLAIM,
    ROSTER_SCOPE,
    SCOPES,
    SCORE_SCOPE,
)
from courselight.services.platforms import register_platform
from tests.support.servers import free_port

LIS = "http://purl.imsglobal.org/vocab/lis/v2/"
ASSISTANT = f"{LIS}membership/Instructor#TeachingAssistant"
SYSTEM_ADMIN = f"{LIS}system/person#Administrator"
CANVAS_SUBMISSION = "https://canvas.instructure.com/lti/submission"
ABSENT = object()  # as the value of a claim, leaves it out


def claims_of(subject, *roles, course="c1", name=None, **custom):
    claims = person_in_course(subject, name or f"Person {subject}", "", course, f"Course {course}")
    return claims | {f"{CLAIM}roles": list(roles), f"{CLAIM}custom": custom}


def student(subject="s1", **options):
    return claims_of(subject, LEARNER, **options)


def teacher(subject="t1", **options):
    return claims_of(subject, INSTRUCTOR, **options)


def product(name):
    return {f"{CLAIM}tool_platform": {"product_family_code": name}}


class Lms(LtiPlatform):
    def __init__(self, site, serve):
        port = free_port()
        self.url = f"http://localhost:{port}"  # another site than the tool's 127.0.0.1
        super().__init__(self.url, site.settings.origin, site.now)
        self.site = site
        self.requests = []
        self.replies = {}  # path: replies to give instead of the usual one, each once
        self.allowed_scopes = set(SCOPES)
        self.tokens = {}
        self.members = []
        self.page_size = 50
        self.link_header = '<{next}>; rel="next"'
        self.columns = []
        self.scores = []
        self.app = Flask(__name__)
        self.app.register_blueprint(self.blueprint)
        self.app.before_request(self._intercept)
        self.app.get("/members")(self._list_members)
        self.app.route("/columns", methods=["GET", "POST"])(self._columns)
        self.app.post("/columns/<int:column>/scores")(self._take_score)
        self.app.get("/columns/<int:column>/results")(self._results)
        serve(self.app, port)

    def register(self, **changes):
        self.details = replace(self.details, **changes)
        self.platform = register_platform(self.site, self.details)
        return self

    def calls(self, path):
        return [sent for sent in self.requests if sent.path == path]

    def gradebook(self, column=1):
        return {one["userId"]: one["scoreGiven"] for one in self.scores if one["column"] == column}

    def services(self, column=None):
        grades = {"lineitems": f"{self.url}/columns?type_id=1", "scope": list(SCOPES)}
        return {
            ROSTER_CLAIM: {"context_memberships_url": f"{self.url}/members"},
            GRADES_CLAIM: grades
            | {"lineitem": column and f"{self.url}/columns/{column}?type_id=1"},
        }

    def deep_linking(self, **settings):
        usual = {
            "deep_link_return_url": f"{self.url}/return?sesskey=a-secret",
            "accept_types": ["ltiResourceLink"],
            "accept_presentation_document_targets": ["iframe"],
        }
        return {
            f"{CLAIM}message_type": DEEP_LINKING,
            f"{CLAIM}resource_link": ABSENT,
            f"{DEEP_LINKING_CLAIM}deep_linking_settings": usual | settings,
        }

    def launch_claims(self, nonce, claims):
        seconds = int(self.clock().timestamp())
        merged = {"iat": seconds, "exp": seconds + 60} | super().launch_claims(nonce, claims)
        return {name: value for name, value in merged.items() if value is not ABSENT}

    def log_in(self, client, **fields):
        """The parameters with which the tool sends the browser to our auth URL."""
        reply = client.post("/lti/login", data=self.login_fields({}) | fields)
        assert reply.status_code == 302, reply.text
        return self.login_in_url(reply.location)

    def login_in_url(self, url):
        return dict(parse_qsl(urlsplit(url).query))

    def launch_form(self, login, claims, key=None, header=None):
        key = key or self.key
        payload = self.launch_claims(login["nonce"], claims)
        header = {"kid": key.kid} if header is None else header
        body = json.dumps(payload).encode()  # `jwt.encode` would refuse ill-typed claims
        return {
            "state": login["state"],
            "id_token": jwt.api_jws.encode(body, key.private, "RS256", header),
        }

    def launch(self, client, claims, *, follow=True, **signing):
        form = self.launch_form(self.log_in(client), claims, **signing)
        return client.post("/lti/launch", data=form, follow_redirects=follow)

    def issue_token(self, scopes):
        granted = [scope for scope in scopes if scope in self.allowed_scopes]
        if not granted:
            return {"error": "invalid_scope"}, 400
        reply = super().issue_token(granted)
        self.tokens[reply["access_token"]] = granted
        return reply

    def read_tool_token(self, token, audience):
        key = self._tool_keys.key(self.tool.jwks, jwt.get_unverified_header(token)["kid"])
        audience = self.details.token_audience or audience
        times = {"verify_iat": False, "verify_exp": False}  # tests move the clock
        return jwt.decode(
            token, key, ["RS256"], times, audience=audience, issuer=self.details.client_id
        )

    def _intercept(self):
        request.get_data(parse_form_data=True)
        self.requests.append(request._get_current_object())
        if self.replies.get(request.path):
            return self.replies[request.path].pop(0)
        return None

    def _require(self, scope, media_type):
        if scope not in self.tokens.get(request.authorization.token, ()):
            abort(401)
        sent = request.content_type if request.method == "POST" else request.headers["Accept"]
        if sent != f"application/vnd.ims.{media_type}+json":
            abort(415)

    def _list_members(self):
        self._require(ROSTER_SCOPE, "lti-nrps.v2.membershipcontainer")
        start = int(request.args.get("cursor", "From0").removeprefix("From"))
        end = start + self.page_size
        links = self.link_header.format(next=f"{self.url}/members?cursor=From{end}", url=self.url)
        return {"members": self.members[start:end]}, {"Link": links} if end < len(
            self.members
        ) else {}

    def _columns(self):
        if request.method == "GET":
            self._require(COLUMN_SCOPE, "lis.v2.lineitemcontainer")
            return self.columns
        self._require(COLUMN_SCOPE, "lis.v2.lineitem")
        url = f"{self.url}/columns/{len(self.columns) + 1}?type_id=1"
        self.columns.append(request.json | {"id": url})
        return self.columns[-1], 201

    def _take_score(self, column):
        self._require(SCORE_SCOPE, "lis.v1.score")
        score = request.json | {"column": column}
        # Canvas then keeps whichever score is there, also one that the tool gave.
        keeps = score.get(CANVAS_SUBMISSION, {}).get("prioritize_non_tool_grade")
        if not (keeps and score["userId"] in self.gradebook(column)):
            self.scores.append(score)
        return ""

    def _results(self, column):
        self._require(RESULT_SCOPE, "lis.v2.resultcontainer")
        return [
            {"userId": subject, "resultScore": score, "resultMaximum": 100}
            for subject, score in self.gradebook(column).items()
            if request.args.get("user_id", subject) == subject
        ]


@pytest.fixture
def lms(site, serve):
    return Lms(site, serve).register()


@pytest.fixture
def client(app):
    return app.test_client()
