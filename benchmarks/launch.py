"""Login plus launch over HTTP, beside a minimal Flask app on pylti1p3 as it ships.

The time that the platform takes to sign the token is left out of both.
"""

import os
import tempfile
import time
from contextlib import ExitStack
from http.client import HTTPConnection
from statistics import median
from urllib.parse import parse_qsl, urlencode, urlsplit

import click
from flask import Flask, redirect
from pylti1p3.contrib.flask import FlaskMessageLaunch, FlaskOIDCLogin, FlaskRequest
from pylti1p3.tool_config import ToolConfDict

from benchmarks.servers import serving_peer, serving_tool
from courselight.demo.platform import LEARNER, LtiPlatform, person_in_course
from courselight.services.platforms import register_platform
from courselight.services.site import open_site
from courselight.settings import Settings, load_settings
from tests.support.servers import free_port, serving

LAUNCHES = 300
WARM_UP = 20


def stock_application() -> Flask:
    """It keeps nothing of a launch but its cookie: no course, person or used nonce."""
    app, lms = Flask(__name__), os.environ["BENCHMARK_LMS"]
    app.secret_key = os.urandom(32)
    registration = {
        "client_id": "courselight-demo",
        "auth_login_url": f"{lms}/lti/auth",
        "auth_token_url": f"{lms}/lti/token",
        "key_set_url": f"{lms}/lti/jwks",
        "deployment_ids": ["1"],
    }
    config = ToolConfDict({lms: registration})
    launch_url = f"{load_settings().origin}/lti/launch"

    @app.post("/lti/login")
    def login():
        return FlaskOIDCLogin(FlaskRequest(), config).redirect(launch_url)

    @app.post("/lti/launch")
    def launch():
        FlaskMessageLaunch(FlaskRequest(), config).validate()
        return redirect("/home", 303)

    return app


def milliseconds(tool: HTTPConnection, lms: LtiPlatform, subject: str) -> float:
    spent, cookies = 0.0, []

    def post(path: str, form: dict[str, str]) -> str:
        nonlocal spent
        headers = {
            "Content-Type": "application/x-www-form-urlencoded",
            "Cookie": "; ".join(cookies),
        }
        began = time.perf_counter()
        tool.request("POST", path, urlencode(form).encode(), headers)
        reply = tool.getresponse()
        reply.read()
        spent += time.perf_counter() - began
        if reply.status not in (302, 303):
            raise click.ClickException(f"{path} answered {reply.status}")
        cookies.extend(one.partition(";")[0] for one in reply.headers.get_all("Set-Cookie", ()))
        return reply.headers["Location"]

    claims = person_in_course(subject, f"Simulated {subject}", LEARNER, "1", "Simulated course")
    login = dict(parse_qsl(urlsplit(post("/lti/login", lms.login_fields(claims))).query))
    token = lms.key.sign(lms.launch_claims(login["nonce"], claims), lms.clock())
    post("/lti/launch", {"state": login["state"], "id_token": token})
    return 1000 * spent


@click.command()
def main() -> None:
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        settings = Settings(data_dir=folder, database_url=None, broker_url=None, port=free_port())
        os.environ["BENCHMARK_LMS"] = url = f"http://127.0.0.1:{(lms_port := free_port())}"
        lms, lms_app, delay = LtiPlatform(url, settings.origin), Flask(__name__), 0
        lms_app.register_blueprint(lms.blueprint)
        lms_app.before_request(lambda: time.sleep(delay / 1000))
        stack.enter_context(serving(lms_app, lms_port))
        site = open_site(settings)
        register_platform(site, lms.details)
        site.database.close()
        servers = (
            serving_tool(settings),
            serving_peer(settings, f"{__spec__.name}:stock_application"),
        )
        tools = [HTTPConnection("127.0.0.1", stack.enter_context(one)) for one in servers]

        click.echo(f"Median of {LAUNCHES}, the two taking turns; SQLite")
        for delay in (20, 0):
            subjects = [f"{delay}-{number}" for number in range(WARM_UP + LAUNCHES)]
            for visit in ("first", "later"):
                times = [[milliseconds(tool, lms, one) for tool in tools] for one in subjects]
                ours, stock = map(median, zip(*times[WARM_UP:], strict=True))
                click.echo(
                    f"Key set delayed {delay:>2} ms, a student's {visit} launch: Courselight "
                    f"{ours:.1f} ms, pylti1p3 {stock:.1f} ms, {stock / ours:.2f} times as fast"
                )


if __name__ == "__main__":
    main()
