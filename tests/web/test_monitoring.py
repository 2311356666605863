from dataclasses import replace
from datetime import timedelta

import pytest
from prometheus_client.parser import text_string_to_metric_families
from pydantic import SecretStr
from sqlalchemy import text
from sqlalchemy.exc import DatabaseError

from courselight.services.monitoring.parts import PARTS
from courselight.services.monitoring.pulses import beat
from courselight.services.monitoring.traffic import Tally
from courselight.web.app import create_app
from tests.support.factories import make_course
from tests.support.jobs import queue_job
from tests.support.site import sqlite_only

TOKEN = "a-token-for-these-tests-0123456789"


@pytest.fixture
def watched(site):
    settings = site.settings.model_copy(update={"metrics_token": SecretStr(TOKEN)})
    return create_app(replace(site, settings=settings)).test_client()


def scrape(client):
    reply = client.get("/metrics", headers={"Authorization": f"Bearer {TOKEN}"})
    return {
        (sample.name.removeprefix("courselight_"), *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(reply.text)
        for sample in family.samples
    }


def test_readiness_names_a_silent_part_while_launches_go_on(site, clock, client):
    for part in PARTS:
        beat(site, part)
    assert client.get("/readyz").status_code == 200

    clock.advance(minutes=1)
    for part in set(PARTS) - {"sync-worker"}:
        beat(site, part)
    reply = client.get("/readyz")

    assert reply.status_code == 503
    assert [part for part, up in reply.json.items() if not up] == ["sync-worker"]
    assert client.get("/healthz").status_code == 200


@sqlite_only
def test_metrics_need_the_token_and_do_not_exist_without_one(client, watched):
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    for given in ("", "Bearer ", f"Bearer {TOKEN}x", "Bearer é", "Basic YTpi"):
        assert watched.get("/metrics", headers={"Authorization": given}).status_code == 401


def test_metrics_add_up_over_processes_and_name_no_course(site, clock, watched):
    course = make_course(site, title="Optics", created_at=site.now() - timedelta(days=1))
    queue_job(site, "sync_course", course_id=course.id)
    clock.advance(seconds=90)
    elsewhere = Tally(site)
    for seconds in (0.01, 0.3, 60):
        elsewhere.add("quiz", 200, seconds)
        elsewhere.store()
    elsewhere.add("none", 404, 0)
    elsewhere.store()
    watched.get("/Optics")

    figures = scrape(watched)

    assert figures["requests_total", "none", "404"] == 2
    buckets = [figures["request_seconds_bucket", "quiz", le] for le in ("0.01", "0.5", "+Inf")]
    assert buckets == [1, 2, 3]
    assert figures["request_seconds_sum", "quiz"] == pytest.approx(60.31)
    assert figures["jobs", "sync_course", "waiting"] == 1
    assert figures["job_wait_seconds", "sync_course"] == 90
    assert figures["stale_courses",] == 1
    assert figures["part_up", "scheduler"] == 0
    assert "Optics" not in str(figures)
    assert scrape(watched) == figures


@sqlite_only
def test_requests_of_an_outage_are_counted_after_it(site, watched):
    def rename(old, new):
        with site.database.write() as session:
            session.execute(text(f"ALTER TABLE {old} RENAME TO {new}"))

    tally = Tally(site)
    tally.add("quiz", 503, 0)
    rename("request_counts", "away")
    with pytest.raises(DatabaseError):
        tally.store()
    rename("away", "request_counts")
    tally.store()

    assert scrape(watched)["requests_total", "quiz", "503"] == 1
