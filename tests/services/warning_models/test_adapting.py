from datetime import timedelta

import pytest
from sqlalchemy import delete, update

from courselight.errors import NotFoundError
from courselight.services.warning_models.serving import ServingFacts, serving_facts
from courselight.services.warning_models.versions import models_of, roll_back
from courselight.store.tables.courses import Course
from courselight.store.tables.warning_models import ModelFile, ModelKind
from tests.support.factories import make_deployment
from tests.support.jobs import queue_job, run_due_jobs
from tests.support.site import sqlite_only
from tests.support.warning_models import finished_course, look_for_finished_courses
from tests.support.warnings import QUIET, START, analysed_course, predictions, write_class


@pytest.fixture
def deployment(site, clock):
    clock.now = START + timedelta(days=38)
    return make_deployment(site)


@pytest.fixture
def finish(site, deployment, tmp_path):
    def finish(*seeds, **options):
        courses = [finished_course(site, deployment, tmp_path, seed=n, **options) for n in seeds]
        look_for_finished_courses(site)
        return courses

    return finish


@pytest.fixture
def running(site, deployment, tmp_path):
    return analysed_course(site, write_class(tmp_path / "now"), deployment=deployment)


def facts(site, course):
    with site.database.read() as session:
        return serving_facts(session, course)


def model_named(site, course):
    (name,) = {row.model for row in predictions(site, course)}
    return name


def test_finished_courses_adapt_the_model_of_their_own_platform_only(
    site, deployment, finish, running, tmp_path
):
    elsewhere, general = analysed_course(site, tmp_path / "now"), model_named(site, running)
    assert facts(site, running) == ServingFacts()

    finish(1, 2)

    serving = models_of(site, deployment.platform_id).serving
    assert model_named(site, running) == serving.name != general
    assert facts(site, running) == ServingFacts(ModelKind.ADAPTED, serving.calibrated, 2)
    assert serving.scorecard["model"]["auc"] > serving.scorecard["rule"]["auc"]
    assert (model_named(site, elsewhere), facts(site, elsewhere)) == (general, ServingFacts())


@sqlite_only
def test_the_rule_serves_where_the_model_loses_to_it(site, finish, running):
    finish(1, 2, decided_by="days")

    assert facts(site, running).kind is ModelKind.RULE
    (quiet,) = predictions(site, running, QUIET)
    assert quiet.model.startswith("rule-")
    assert [reason["code"] for reason in quiet.reasons] == ["few_days"]


def test_a_rollback_holds_until_a_new_version_wins(site, deployment, finish, running):
    platform_id, general = deployment.platform_id, model_named(site, running)
    finish(1, 2)

    roll_back(site, platform_id, None)
    look_for_finished_courses(site)

    assert model_named(site, running) == general
    assert len(models_of(site, platform_id).versions) == 1
    finish(3)
    assert model_named(site, running) == models_of(site, platform_id).versions[0].name


@sqlite_only
def test_a_version_that_does_no_better_on_new_courses_is_not_promoted(
    site, deployment, finish, tmp_path
):
    finish(1, 2)
    # Each of the two new courses misleads about the other.
    finished_course(site, deployment, tmp_path, seed=3, failing=0.35)
    finish(4, failing=0.05)

    models = models_of(site, deployment.platform_id)
    loser = models.versions[0]
    assert loser.promoted_at is None
    assert models.serving is not loser
    with pytest.raises(NotFoundError):
        roll_back(site, deployment.platform_id, loser.id)


@sqlite_only
def test_what_was_learnt_from_removed_courses_stops_serving(site, finish, running):
    general, past = model_named(site, running), finish(1, 2)
    with site.database.write() as session:
        session.execute(delete(Course).where(Course.id.in_([course.id for course in past])))

    look_for_finished_courses(site)

    assert model_named(site, running) == general


@sqlite_only
def test_a_stored_model_that_cannot_be_read_leaves_the_general_one(site, finish, running):
    general = model_named(site, running)
    finish(1, 2)
    with site.database.write() as session:
        session.execute(update(ModelFile).filter_by(name="trees.txt").values(content=b"damaged"))

    queue_job(site, "analyse_course", course_id=running.id)
    run_due_jobs(site)

    assert (model_named(site, running), facts(site, running)) == (general, ServingFacts())
