"""All of LTI Advantage against `lti1p3platform`, a platform that we did not write."""

from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from flask import Flask, jsonify, request
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.membership import Context
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.score import UpdateScoreStatus
from lti1p3platform.service_connector import AssignmentsGradesService, NamesRoleProvisioningService

from courselight.demo.platform import INSTRUCTOR, LEARNER
from courselight.lti.registration import PlatformDetails
from courselight.lti.signing import SigningKey
from courselight.lti.tool_description import ToolUrls
from courselight.services.platforms import register_platform
from courselight.store.tables.courses import Course
from tests.support.clients import form_in, page_of, text_of
from tests.support.factories import member, rows
from tests.support.jobs import run_due_jobs
from tests.support.practising import answer_rightly, fill_unshuffled

MEMBERS = [
    {"user_id": "t", "roles": [INSTRUCTOR]},
    {"user_id": "s", "roles": [LEARNER], "name": "Launched Learner"},
    {"user_id": "absent", "roles": [LEARNER], "name": "Never Launched"},
]


class Platform(LTI1P3PlatformConfAbstract):
    def init_platform_config(self, url, tool):
        key = SigningKey.generate()
        public = key.private.public_key().public_bytes(
            Encoding.PEM, PublicFormat.SubjectPublicKeyInfo
        )
        self.url, self.columns, self.scores = url, [], []
        self._registration = (
            Registration()
            .set_iss(url)
            .set_client_id("client")
            .set_deployment_id("1")
            .set_oidc_login_url(tool.login)
            .set_launch_url(tool.launch)
            .set_deeplink_launch_url(tool.launch)
            .set_tool_key_set_url(tool.jwks)
            .set_platform_private_key(key.pem)
            .set_platform_public_key(public.decode())
        )

    def get_registration_by_params(self):
        return self._registration


class Login(OIDCLoginAbstract):
    def set_lti_message_hint(self):
        self._lti_message_hint = "hint"

    def get_redirect(self, url):
        return url


class Launch(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, launch_data):
        return launch_data


class Roster(NamesRoleProvisioningService):
    def get_member_data_page(self):
        return {"content": MEMBERS, "has_next": False}

    def get_context_by_id(self):
        return Context(id="course", label="C", title="Their course")


class Grades(AssignmentsGradesService):
    find_lineitem = update_lineitem = delete_lineitem = None

    def find_lineitems(self):
        return {"content": self.platform_config.columns, "has_next": False}

    def create_lineitem(self, creation_data):
        platform = self.platform_config
        platform.columns.append(creation_data | {"id": f"{platform.url}/columns/1"})
        return platform.columns[-1]

    def update_score(self, line_item_id, score):
        self.platform_config.scores.append(score)
        return UpdateScoreStatus.SUCCESS

    def get_results(self, line_item_id):
        results = [
            {"userId": one["userId"], "resultScore": one["scoreGiven"], "resultMaximum": 100}
            for one in self.platform_config.scores
        ]
        return {"content": results, "has_next": False}


@pytest.fixture
def platform(site, serve, tool_url):
    app = Flask(__name__)
    url = serve(app)
    platform = Platform(url=url, tool=ToolUrls(tool_url))

    def asked():
        body = request.get_json(force=True, silent=True)
        return SimpleNamespace(
            method=request.method, headers=request.headers, get_data={}, json=body
        )

    @app.route("/<path:path>", methods=["GET", "POST"])
    def route(path):
        if path == "jwks":
            return platform.get_jwks()
        if path == "token":
            return platform.get_access_token(request.form)
        grades = Grades(asked(), platform, f"{url}/columns")
        reply = {
            ("GET", "members"): Roster(asked(), platform, f"{url}/members").handle_get_members,
            ("GET", "columns"): grades.handle_get_lineitems,
            ("POST", "columns"): grades.handle_create_lineitem,
            ("POST", "columns/1/scores"): lambda: grades.handle_update_score("1"),
            ("GET", "columns/1/results"): lambda: grades.handle_get_results("1"),
        }[request.method, path]()
        return jsonify((reply.result or {}).get("content", reply.result)), reply.code

    endpoints = (f"{url}/auth", f"{url}/token", f"{url}/jwks")
    register_platform(site, PlatformDetails(url, "client", *endpoints, deployment_id="1"))
    return platform


def launch(platform, client, user, role, *, deep_linking=False, custom=None):
    login = Login(None, platform)
    login.set_lti_message_hint()
    to_auth = client.get("/lti/login?" + urlsplit(login.initiate_login(user)).query).location
    message = Launch(SimpleNamespace(get_data=dict(parse_qsl(urlsplit(to_auth).query))), platform)
    message.set_user_data(user, [role])
    message.set_launch_context_claim("course", context_title="Their course")
    message.set_resource_link_claim("link")
    message.set_custom_parameters_claim(custom or {})
    message.set_nrps(f"{platform.url}/members").set_ags(f"{platform.url}/columns")
    if deep_linking:
        message.set_dl(f"{platform.url}/return", accept_types={"ltiResourceLink"})
    return client.post("/lti/launch", data=message.lti_launch(), follow_redirects=True)


def test_launch_deep_linking_roster_and_grades(app, site, platform, client):
    assert "Set up this course" in text_of(launch(platform, client, "t", INSTRUCTOR))
    [course] = rows(site, Course)
    run_due_jobs(site)
    assert "Never Launched" in text_of(client.get(f"/courses/{course.id}/settings/people"))

    fill_unshuffled(site, course, 4)
    picker = page_of(launch(platform, client, "t", INSTRUCTOR, deep_linking=True))
    form = {
        field["name"]: field["value"] for field in picker.select("[name=ticket], [name=targets]")
    }
    reply = page_of(client.post("/lti/links", data=form)).find("input")
    [link] = platform.validate_deeplinking_resp({"JWT": reply["value"]})
    opened = launch(platform, app.test_client(), "s", LEARNER, custom=link["custom"])
    assert "Cells" in page_of(opened).h1.text

    answer_rightly(site, member(site, "s"), 3)
    for path in ("grades", "grades/send"):
        client.post(
            f"/courses/{course.id}/settings/{path}", data=form_in(client, course, target="practice")
        )
        run_due_jobs(site)
    assert [column["label"] for column in platform.columns] == ["Practice: all topics"]
    assert [(score["userId"], score["scoreGiven"]) for score in platform.scores] == [("s", 75)]
