import pytest

from tests.support.clients import admin_client, page_of, text_of
from tests.support.factories import make_deployment
from tests.support.jobs import run_due_jobs
from tests.support.site import sqlite_only
from tests.support.warning_models import TODAY, finished_course

pytestmark = sqlite_only


@pytest.fixture
def client(app, clock):
    clock.now = TODAY
    return admin_client(app)


def press(client, label):
    buttons = page_of(client.get("/admin/models")).select("form button")
    (button,) = (one for one in buttons if one.get_text().startswith(label))
    return text_of(client.post(button.parent["action"], follow_redirects=True))


def replayed(site, client, folder, **options):
    deployment = make_deployment(site)
    for seed in (1, 2):
        finished_course(site, deployment, folder, seed=seed, **options)
    press(client, "Check for finished courses")
    run_due_jobs(site)
    return text_of(client.get("/admin/models"))


def test_a_new_site_is_told_that_nothing_has_been_checked(site, client):
    assert "No platform yet" in text_of(client.get("/admin/models"))
    make_deployment(site)
    assert "has not been checked here" in text_of(client.get("/admin/models"))
    assert client.get("/admin/models/999").status_code == 404


def test_the_scorecard_stands_beside_the_rule_and_a_version_can_be_left_and_taken_back(
    site, client, tmp_path
):
    text = replayed(site, client, tmp_path)

    assert "In use: The model adapted to your courses" in text
    assert "2 finished courses with 160 enrolments" in text
    assert "Learned model Counting active days" in text
    assert "region: <b>Isles</b> 40" in text
    assert "Moon" not in text  # three people, in two courses each
    assert "In use: The general model" in press(client, "Go back to the general model")
    assert "In use: The model adapted" in press(client, "Use this version")


def test_the_page_says_when_the_rule_serves(site, client, tmp_path):
    text = replayed(site, client, tmp_path, decided_by="days")

    assert "In use: Counting active days" in text
    assert "the learned model ranked students less well" in text


def test_only_an_admin_sees_or_changes_a_model(app, site):
    platform_id, stranger = make_deployment(site).platform_id, app.test_client()

    assert "In use" not in stranger.get("/admin/models", follow_redirects=True).text
    assert "notice" not in (stranger.post(f"/admin/models/{platform_id}/use").location or "")
