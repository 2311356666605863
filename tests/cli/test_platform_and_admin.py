import pytest

from courselight.services import admins
from courselight.store.tables.platforms import Deployment, Platform
from tests.support.clients import PASSWORD
from tests.support.factories import rows
from tests.support.lms import Lms, student
from tests.support.site import sqlite_only

pytestmark = sqlite_only


def adding(lms, **changes):
    names = ("issuer", "client_id", "deployment_id", "auth_url", "token_url", "jwks_url")
    values = {name: getattr(lms.details, name) for name in names} | changes
    return [
        "platform",
        "add",
        *(f"--{name.replace('_', '-')}={one}" for name, one in values.items()),
    ]


def test_a_platform_added_by_hand_launches_and_passes_the_check(site, serve, run, client, tool_url):
    lms = Lms(site, serve)
    assert lms.tool.login in run(*adding(lms)).output
    assert lms.launch(client, student()).status_code == 200
    assert lms.details.client_id in run("platform", "list").output
    assert run("platform", "check").exit_code == 0
    lms.allowed_scopes.clear()
    failed = run("platform", "check", "1")
    assert (failed.exit_code, "withholds these scopes" in failed.output) == (1, True)


def test_adding_again_adds_only_the_deployment(site, serve, run):
    lms = Lms(site, serve)
    for deployment_id in ("1", "2", "2"):
        assert run(*adding(lms, deployment_id=deployment_id)).exit_code == 0
    assert (len(rows(site, Platform)), len(rows(site, Deployment))) == (1, 2)


@pytest.mark.parametrize(
    "change", [{"jwks_url": "http://lms.example/keys"}, {"deployment_id": " "}]
)
def test_bad_values_end_with_one_message_and_store_nothing(site, serve, run, change):
    result = run(*adding(Lms(site, serve), **change))
    assert (result.exit_code, result.output.count("\n"), rows(site, Platform)) == (1, 1, [])


def test_the_first_admin_comes_from_the_command_line(site, run):
    assert run("admin", "add", "root", input="short\n").exit_code == 1
    assert run("admin", "add", "root", input=f"{PASSWORD}\n").exit_code == 0
    token = admins.sign_in(site, "root", PASSWORD)
    run("admin", "password", "root", input="another long password\n")
    assert admins.find_admin(site, token) is None
    assert admins.sign_in(site, "root", "another long password")


def test_adding_names_the_addresses_of_a_service_on_another_port(site, serve, run):
    added = run(*adding(Lms(site, serve)), "--port=8123", env={"COURSELIGHT_PUBLIC_URL": None})
    assert "http://127.0.0.1:8123/lti/login" in added.output
