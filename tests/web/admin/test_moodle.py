from urllib.parse import urlsplit
from xml.etree import ElementTree

import psycopg
import pytest

from courselight.adapters.moodle.log_readers import GRANTS
from courselight.adapters.moodle.web_services.needs import CAPABILITIES, Function
from courselight.errors import LastingError
from courselight.services.sync.course import sync_course
from courselight.services.sync.freshness import freshness
from courselight.store.tables.activity import Item
from courselight.store.tables.moodle import MoodleDatabase, MoodleToken
from tests.support import moodle as fake
from tests.support.clients import admin_client, page_of, text_of
from tests.support.factories import make_course, make_deployment
from tests.support.jobs import stored_jobs
from tests.support.site import sqlite_only


@pytest.fixture
def moodle(serve, clock):
    clock.now = fake.NOW
    return fake.served(serve)


@pytest.fixture
def deployment(site, moodle):
    return make_deployment(site, issuer=moodle.url, product="moodle")


@pytest.fixture
def course(site, deployment):
    return make_course(site, deployment, context_id=fake.COURSE, lms_id=fake.COURSE)


@pytest.fixture
def post(app, deployment):
    client, base = admin_client(app), f"/admin/platforms/{deployment.platform_id}/moodle"
    return lambda path, **form: client.post(
        f"{base}/{deployment.id}/{path}", data=form, follow_redirects=True
    )


def failures(response):
    findings = page_of(response).select(".findings > div:has(.badge.danger)")
    return [" ".join(finding.get_text().split()) for finding in findings]


def saved(site, table):
    with site.database.read() as session:
        return session.query(table).one_or_none()


def sources(site, course):
    with site.database.read() as session:
        return {source.kind: source for source in freshness(session, course).sources}


def test_a_pasted_token_is_checked_sealed_and_connects_the_courses(site, post, course):
    response = post("token", token=f" {fake.TOKEN}\n")
    assert "accepts it, as reader" in text_of(response)
    assert not failures(response)
    assert fake.TOKEN not in response.text + saved(site, MoodleToken).sealed_token
    assert len(stored_jobs(site, kind="sync_course")) == 1


@sqlite_only
@pytest.mark.parametrize(("token", "words"), [("wrong", "does not know"), ("a b", "letters and")])
def test_a_bad_token_does_not_replace_a_good_one(site, post, token, words):
    post("token", token=fake.TOKEN)
    response = post("token", token=token)
    assert (response.status_code, words in text_of(response)) == (400, True)
    assert site.vault.decrypt(saved(site, MoodleToken).sealed_token) == fake.TOKEN


@sqlite_only
def test_the_check_names_what_is_missing(moodle, post):
    post("token", token=fake.TOKEN)
    every = moodle.capabilities
    for capability in (
        *("moodle/course:enrolreview", "moodle/role:review", "moodle/user:viewdetails"),
        *("moodle/site:accessallgroups", "moodle/grade:viewall", "moodle/grade:viewhidden"),
        *("mod/assign:viewgrades", "mod/quiz:viewreports"),
    ):
        moodle.capabilities = every - {capability}
        assert capability in " ".join(failures(post("check")))
    moodle.capabilities = every
    moodle.functions -= {Function.SEND, Function.ATTEMPTS}
    [failure] = failures(post("check"))
    assert f"Missing: {Function.SEND} Add them" in failure


@sqlite_only
def test_a_check_finds_a_plugin_that_was_installed_later(site, moodle, post, course):
    post("token", token=fake.TOKEN)
    moodle.functions.add(Function.LOG)
    post("check")
    sync_course(site, course.id)
    assert set(sources(site, course)) == {"moodle_services", "moodle_plugin"}


@sqlite_only
def test_a_dead_token_can_be_removed_and_replaced_and_the_data_stays(site, moodle, post, course):
    post("token", token=fake.TOKEN)
    sync_course(site, course.id)
    moodle.token = "renewed"
    assert "enter a new one" in failures(post("check"))[0]
    post("token/remove")
    assert saved(site, MoodleToken) is None
    with pytest.raises(LastingError, match="was removed"):
        sync_course(site, course.id)
    with site.database.read() as session:
        assert session.query(Item).count() == len(moodle.modules)
    post("token", token="renewed")
    sync_course(site, course.id)
    assert sources(site, course)["moodle_services"].error is None


@sqlite_only
def test_a_database_account_is_saved_only_once_it_works(site, post, course, postgres):
    form = {"engine": "postgresql", "host": " 127.0.0.1 ", "port": urlsplit(postgres).port}
    form |= {"database": "postgres", "user": "tests", "password": "a secret"}
    for prefix, words in [("page_", "Check the prefix"), ("x; --", "Table prefix: ")]:
        response = post("database", **form, prefix=prefix)
        assert words in text_of(response)
        assert "a secret" not in response.text
    assert saved(site, MoodleDatabase) is None
    with psycopg.connect(f"{postgres}/postgres") as connection:
        for table, names in GRANTS.items():
            typed = (f"{name} {'text' if 'name' in name else 'bigint'}" for name in names)
            connection.execute(f"CREATE TABLE page_{table} ({', '.join(typed)})")
    assert "Saved." in text_of(post("database", **form, prefix="page_"))
    assert "a secret" not in str(vars(saved(site, MoodleDatabase)))
    assert "no row from the last day" in failures(post("check"))[0]
    sync_course(site, course.id)
    assert set(sources(site, course)) == {"moodle_sql"}


@sqlite_only
def test_the_role_preset_allows_just_what_we_need(app, deployment):
    url = f"/admin/platforms/{deployment.platform_id}/moodle/courselight-role.xml"
    role = ElementTree.fromstring(admin_client(app).get(url).data)
    assert [one.text for one in role.find("permissions")] == [one.name for one in CAPABILITIES]


@sqlite_only
def test_other_platforms_and_their_deployments_are_not_found(app, site, deployment):
    canvas, client = make_deployment(site, product="canvas"), admin_client(app)
    assert client.get(f"/admin/platforms/{canvas.platform_id}/moodle").status_code == 404
    url = f"/admin/platforms/{deployment.platform_id}/moodle/{canvas.id}/token"
    assert client.post(url, data={"token": fake.TOKEN}).status_code == 404
