import csv
from datetime import timedelta
from io import StringIO
from pathlib import Path

import pytest

from courselight.adapters.canvas.oauth import SCOPES
from courselight.adapters.moodle.web_services.needs import Function
from courselight.analytics.courses.report import Figures
from courselight.analytics.styles.results import Scores, Survey, Verdict
from courselight.roles import Role
from courselight.services.canvas.checks import FOR_PAGE_VIEWS, PERMISSIONS
from courselight.services.features import Feature, set_site_features
from courselight.services.privacy import connections, look_file
from courselight.services.privacy.looks import record_look
from courselight.services.privacy.model_cards import CARDS
from courselight.store.tables.canvas import CanvasSite
from courselight.store.tables.courses import Course
from courselight.store.tables.looks import Act, Look
from courselight.store.tables.memory_model import MemoryFit
from courselight.store.tables.moodle import MoodleToken
from courselight.store.tables.recommendations import CourseCatalogue
from courselight.store.tables.styles import StyleSelection
from courselight.store.tables.warning_models import ModelChoice, ModelKind, ModelVersion
from tests.support.clients import admin_client, client_of, page_of, text_of
from tests.support.factories import enrol, make_course, make_deployment, rows, stored, viewer_of
from tests.support.site import sqlite_only
from tests.support.warnings import change

ROOT = Path(__file__).parents[3]


@pytest.fixture
def admin(app):
    return admin_client(app)


def sections(admin):
    found = page_of(admin.get("/admin/privacy")).select("article[id]")
    return {one["id"]: " ".join(one.get_text(" ").split()) for one in found}


@sqlite_only
def test_the_record_follows_the_features_and_the_access_that_was_really_given(site, admin):
    deployment = make_deployment(site)
    before = sections(admin)
    assert "None has been given" in before["kind-coursework"]
    assert "None held" in before["kind-identity"]
    assert "Switched off" not in before["model-styles"]

    enrol(site, make_course(site, deployment))
    set_site_features(site, set(Feature) - {Feature.STYLES})
    token = {"sealed_token": "sealed", "username": "reader", "functions": [Function.GRADES]}
    stored(site, MoodleToken(deployment_id=deployment.id, **token))
    canvas = {"origin": "https://canvas.example", "client_id": "1"}
    stored(site, CanvasSite(platform_id=make_deployment(site).platform_id, **canvas))
    after = sections(admin)
    assert Function.GRADES in after["kind-coursework"]
    assert Function.SUBMISSIONS not in after["kind-coursework"]
    assert "url:POST|/api/v1/conversations" in after["kind-messages"]
    assert "None has been given" in after["kind-live_events"]
    assert "None held" not in after["kind-identity"]
    assert "Switched off" in after["model-styles"]


def test_every_permission_that_we_ask_of_an_lms_is_put_to_some_kind_of_data():
    def named(needs):
        return {name for names in needs.values() for name in names}

    assert named(connections.MOODLE_FUNCTIONS) == set(Function)
    assert named(connections.CANVAS_PERMISSIONS) == set(PERMISSIONS | FOR_PAGE_VIEWS)
    assert all(scope.endswith(tuple(named(connections.CANVAS_SCOPES))) for scope in SCOPES)


def test_cards_give_each_platform_s_own_figures_beside_the_baseline(site, admin):
    ours, now = make_deployment(site, name="Ours"), site.now()
    make_deployment(site, name="Theirs")
    scorecard = {"courses": 3, "learners": 90, "seen_by_base": 0}
    for side, auc in {"model": 0.611, "rule": 0.655}.items():
        scorecard[side] = {"auc": auc, "precision": 0.5, "calibration_error": 0.1}
    made = {"name": "v", "base": "b", "learnt_from": {}, "calibrated": False, "created_at": now}
    within = {"platform_id": ours.platform_id}
    version = stored(site, ModelVersion(**within, **made, kind=ModelKind.RULE, scorecard=scorecard))
    stored(site, ModelChoice(**within, version_id=version.id))
    for answers, loss in ((100, 0.4), (300, 0.6)):
        fit = {"answers": answers, "loss": loss, "default_loss": 0.58, "fitted_at": now}
        weights = {"bias": 0} if loss < 0.58 else None
        stored(site, MemoryFit(course_id=make_course(site, ours).id, weights=weights, **fit))
    report = {"serving": "blend", "tested": 200, "importance": {}}
    report |= {
        "blend": vars(Figures(0.3, 0.41, 0, 0)),
        "popularity": vars(Figures(0.1, 0.22, 0, 0)),
    }
    stored(site, CourseCatalogue(deployment_id=ours.id, report=report, trained_at=now))

    scores = Scores(hamming_loss=0, micro_f1=0, macro_f1=0, labels=[])
    survey = Survey(rows=60, rarest_label=0.4, missing=0, label_correlation=0)
    tried = {
        "survey": survey,
        "compared": {},
        "method": "sgd",
        "scores": scores,
        "majority": scores,
    }
    verdicts = {
        scale: Verdict(**tried, tested_on=40, auc=auc, p_value=0, serves=auc > 0.7).model_dump()
        for scale, auc in {"visual_verbal": 0.81, "active_reflective": 0.52}.items()
    }
    stored(site, StyleSelection(**within, labels_digest="", made_at=now, verdicts=verdicts))

    cards = sections(admin)
    assert "a classifier for visual / verbal. any other" in cards["model-styles"].lower()
    assert "0.520 0.500" in cards["model-styles"]
    assert "On Ours Counting active days, which beat" in cards["model-warnings"]
    assert "AUC within a course 0.611 0.655" in cards["model-warnings"]
    assert "On Theirs The general model. Its accuracy here has not" in cards["model-warnings"]
    assert "Weights of its own in 1 course" in cards["model-memory"]
    assert "0.550 0.580" in cards["model-memory"]
    assert "Recall@10 0.410 0.220" in cards["model-next_courses"]


@pytest.mark.parametrize("card", [card for card in CARDS if card.trial], ids=lambda card: card.key)
def test_shipped_figures_are_those_of_the_docs(card):
    docs = (ROOT / "docs" / card.doc).read_text() + (ROOT / "README.md").read_text()
    for figure in card.trial.figures:
        assert f"{figure.model:.3f}"[1:] in docs
        assert f"{figure.baseline:.3f}"[1:] in docs


@sqlite_only
def test_a_period_is_previewed_then_announced_in_the_console_and_in_the_course(app, site, admin):
    long_ago = site.now() - timedelta(days=900)
    dates = dict.fromkeys(("starts_at", "ends_at", "set_up_at", "created_at"), long_ago)
    course = make_course(site, title="Old botany", **dates)
    teacher = client_of(app, enrol(site, course, Role.INSTRUCTOR))
    period, settings = "/admin/privacy/retention/courses", f"/courses/{course.id}/settings/"
    assert "Kept until an admin erases it" in text_of(teacher.get(settings))

    assert "Old botany" in text_of(admin.get(f"{period}?months=24"))
    assert "Nothing would be deleted" in text_of(admin.get(f"{period}?months=36"))
    assert "will be deleted" not in text_of(admin.get("/admin/jobs"))
    for bad in ("1", "soon", "9" * 30):
        assert admin.post(period, data={"months": bad}).status_code == 400
    admin.post(period, data={"months": 24})
    assert "1 course will be deleted on" in text_of(admin.get("/admin/jobs"))
    assert "This course's data will be deleted on" in text_of(teacher.get(settings))
    change(site, Course, {"id": course.id}, launched_at=site.now())
    assert "That is called off" in text_of(teacher.get(settings))

    admin.post(f"{period}/{course.id}")
    assert "Stop keeping : Old botany" in text_of(admin.get("/admin/privacy/retention"))
    assert "chosen to keep" in text_of(teacher.get(settings))


def test_the_admin_pages_through_the_log_and_downloads_all_of_it(site, admin, monkeypatch):
    course = make_course(site)
    teacher = viewer_of(site, enrol(site, course, Role.INSTRUCTOR, name="=1+1"))
    enrol(site, course)
    for _download in range(52):
        record_look(site, teacher, Act.CLASS_FILE)
    older = page_of(admin.get("/admin/privacy/log")).find("a", string="Older")["href"]
    assert len(page_of(admin.get(older)).select("tbody tr")) == 2

    monkeypatch.setattr(look_file, "_AT_ONCE", 20)
    results = admin.post("/admin/privacy/log", data={"search": "=1+"}).location
    link = page_of(admin.get(results)).find("a", string="Download as CSV")["href"]
    assert "found=" in link
    assert "1%2B" not in results + link
    file = admin.get(link).data
    lines = list(csv.DictReader(StringIO(file.decode("utf-8-sig"))))
    assert [line["Who"] for line in lines] == ["'=1+1"] * 52
    assert all(line["Time (UTC)"][0].isdigit() for line in lines)
    assert [look.act for look in rows(site, Look, role=None)] == [Act.LOG_PAGE, Act.LOG_FILE]
