import polars as pl
import pytest

from courselight.demo.enrolling import simulate_enrolments
from courselight.store.tables.recommendations import ListedEnrolment, Listing, Ranking
from tests.support.clients import admin_client, page_of, text_of
from tests.support.factories import make_deployment, rows
from tests.support.recommendations import import_catalogue, work, zipped
from tests.support.site import sqlite_only


@pytest.fixture
def deployment(site):
    return make_deployment(site)


@pytest.fixture
def url(deployment):
    return f"/admin/recommendations/{deployment.id}"


@pytest.fixture
def admin(app):
    return admin_client(app)


def on_offer(admin, url):
    listed = page_of(admin.get(url)).select(".course-rows li:has(.badge.success) label > span")
    return {next(one.stripped_strings) for one in listed}


def test_the_admin_widens_and_narrows_the_offer_but_not_to_hidden_or_ended(admin, url, site):
    admin.post(f"{url}/bundles", data={"file": (zipped(), "catalogue.zip")})
    work(site)
    usual = on_offer(admin, url)
    assert len(usual) == 10

    admin.post(f"{url}/exceptions", data={"everything": "on", "choice": "allow"})
    assert on_offer(admin, url) - usual == {"Closed"}

    admin.post(f"{url}/rules", data={"scope": "chosen"})
    admin.post(f"{url}/exceptions", data={"everything": "on", "search": "maths", "choice": "rule"})
    assert on_offer(admin, url) == {"Oil painting", "Watercolour painting"}


@sqlite_only
def test_a_faulty_bundle_is_named_and_changes_nothing(admin, url, site, deployment):
    import_catalogue(site, deployment.id)
    before = len(rows(site, ListedEnrolment))

    import_catalogue(site, deployment.id, enrolments="NOPE,ana\n")

    assert "is not in the courses table" in text_of(admin.get(url))
    assert len(rows(site, ListedEnrolment)) == before > 0


@sqlite_only
def test_a_link_must_be_a_web_address(admin, url, site, deployment):
    import_catalogue(site, deployment.id)

    reply = admin.post(f"{url}/rules", data={"scope": "open", "link": "lms.example/{course}"})

    assert "must begin with https://" in text_of(reply)


@sqlite_only
def test_figures_stand_beside_popularity_with_shap_values(admin, url, site, deployment):
    courses = pl.Series(f"c{number}" for number in range(30))
    taken = simulate_enrolments(courses, 2, 200, site.now(), seed=1).select("course", "learner")
    import_catalogue(
        site,
        deployment.id,
        courses="\n".join(["course", *courses]),
        enrolments=taken.write_csv(include_header=False),
    )

    measures, importance = page_of(admin.get(url)).select("#figures table")

    assert [len(row.select("td")) for row in measures.select("tbody tr")] == [2] * 4
    assert "Popularity" in importance.text


def test_deleting_the_catalogue_leaves_nothing_of_its_students(admin, url, site, deployment):
    import_catalogue(site, deployment.id)
    assert rows(site, Ranking)

    assert admin.post(f"{url}/remove", follow_redirects=True).status_code == 200

    assert rows(site, Ranking) == rows(site, ListedEnrolment) == rows(site, Listing) == []
    assert admin.get("/admin/recommendations/999").status_code == 404
