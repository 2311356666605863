from datetime import UTC, datetime, timedelta

import polars as pl
import pytest

from courselight.demo.names import fictional_name
from courselight.demo.simulation import write_simulated_bundle

NOW = datetime(2026, 11, 11, 15, tzinfo=UTC)


def simulate(folder, now=NOW, seed=1, **sizes):
    write_simulated_bundle(folder, now, seed=seed, **sizes)
    return {file.stem: pl.read_parquet(file) for file in folder.iterdir()}


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    return simulate(tmp_path_factory.mktemp("bundle"), students=200, weeks_in=4, past_runs=1)


def test_nothing_is_recorded_before_it_happens(bundle):
    assert bundle["events"]["time"].max() <= NOW
    assert bundle["enrolments"]["left_at"].max() <= NOW
    submissions = bundle["submissions"]
    assert submissions["submitted_at"].max() <= NOW
    assert submissions["released_at"].max() <= NOW
    assert submissions["graded_at"].is_null().equals(submissions["score"].is_null())
    assert submissions["released_at"].has_nulls()


def test_only_finished_runs_have_outcomes(bundle):
    finished = pl.col("course").str.contains("past")
    assert set(bundle["enrolments"].filter(~finished)["outcome"]) == {None}
    assert set(bundle["enrolments"].filter(finished)["outcome"]) == {"pass", "fail", "withdrawn"}


def test_nobody_clicks_after_leaving(bundle):
    events = bundle["events"].join(bundle["enrolments"].drop_nulls("left_at"), on="learner")
    assert events.height
    assert (events["time"] < events["left_at"]).all()


def test_every_hand_in_is_a_click_too(bundle):
    hand_ins = bundle["submissions"].select("course", "learner", time="submitted_at")
    assert hand_ins.height
    assert hand_ins.join(bundle["events"], hand_ins.columns, "anti").is_empty()


def test_students_who_pass_were_more_active(bundle):
    clicks = bundle["events"].group_by("learner").len().join(bundle["enrolments"], on="learner")
    typical = dict(clicks.group_by("outcome").agg(pl.col("len").median()).iter_rows())
    assert typical["pass"] > 1.5 * typical["fail"]


def test_a_later_date_continues_the_same_courses(tmp_path):
    first = simulate(tmp_path)["events"]
    later = simulate(tmp_path, NOW + timedelta(weeks=2), weeks_in=8)["events"]
    assert later.height > first.height
    assert later.filter(pl.col("time") <= NOW).equals(first)


def test_every_name_is_different_and_marked_as_fictional():
    names = {fictional_name(number) for number in range(3000)}
    assert len(names) == 3000
    assert all(name.endswith(" (fictional)") for name in names)
