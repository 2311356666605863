import json
from dataclasses import replace

import polars as pl
import pytest
from click.testing import CliRunner

from courselight.analytics.warnings.model import SiteFit, load_base_model
from courselight.cli import main
from courselight.records.schemas import TIME
from tests.analytics.warnings.simulated import simulate, together, with_learner


def save(records, folder):
    folder.mkdir()
    records.courses.drop("holidays").write_csv(folder / "courses.csv")
    records.activity.with_columns(time=pl.col("day").cast(TIME)).write_csv(folder / "events.csv")
    for name in ("enrolments", "assessments", "submissions"):
        getattr(records, name).write_csv(folder / f"{name}.csv")
    return folder


@pytest.fixture
def bundle(tmp_path):
    return save(with_learner(simulate(), "gone", active_on=range(33)), tmp_path / "bundle")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.csv"


def analyse(bundle, out, *options):
    arguments = ["analyse", "warnings", bundle, "--day", 45, "--out", out, *options]
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def risks(bundle, out, *options):
    result = analyse(bundle, out, *options)
    assert result.exit_code == 0, result.output
    return pl.read_csv(out, infer_schema=False).cast({"risk": pl.Float64})


def test_everyone_gets_a_risk_and_reasons_in_words_the_same_each_time(bundle, out):
    rows, first = risks(bundle, out), out.read_bytes()

    assert rows.columns == ["course", "learner", "risk", "reasons"]
    assert rows["risk"].is_between(0, 1).sum() == 61
    assert "3 of 3 assessments missing" in rows.filter(learner="gone")["reasons"].item()
    assert "Assessing day 45" in analyse(bundle, out).stderr
    assert out.read_bytes() == first


def test_history_adapts_the_risks_to_the_site(bundle, out, tmp_path):
    terms = (simulate(f"T{seed}", learners=150, seed=seed, fail_below=0.2) for seed in (1, 2))
    history = save(together(*terms), tmp_path / "history")

    adapted = risks(bundle, out, "--history", history)

    assert adapted["risk"].mean() < risks(bundle, out)["risk"].mean() - 0.1
    assert adapted.equals(risks(bundle, out, "--history", history))


def test_dnna_reads_each_course_into_a_file(bundle, out, tmp_path):
    risks(bundle, out, "--dnna", tmp_path / "dnna.json")

    (reading,) = json.loads((tmp_path / "dnna.json").read_text()).values()
    assert len(reading["learners"]) == 61
    assert [len(weeks) for weeks in reading["top_features"].values()] == [7] * 5
    assert reading["learners"]["gone"]["risk"] > 0.5


def test_the_environment_can_replace_the_shipped_model(bundle, out, tmp_path, monkeypatch):
    replace(load_base_model(None), site=SiteFit(slope=0)).save(tmp_path / "indifferent")
    monkeypatch.setenv("COURSELIGHT_BASE_MODEL", str(tmp_path / "indifferent"))

    assert set(risks(bundle, out)["risk"]) == {0.5}


def test_ids_come_back_as_they_were_and_only_formulas_are_disarmed(tmp_path, out):
    ids = ["007", "-17", "+4420", "@ana", 'a,"b"', "Zoë", "1e5"]
    formulas = ["=1+1", "+SUM(A1)", "-2+3", "@cmd|x", "'=1", "\uff1d1+1", "\uff0bSUM(A1)"]
    records = simulate(learners=5)
    for name in ids + formulas:
        records = with_learner(records, name)

    written = set(risks(save(records, tmp_path / "odd"), out)["learner"])

    assert written >= {*ids, *(f"'{formula}" for formula in formulas)}


@pytest.mark.parametrize("fault", ["no enrolments", "no outcomes", "no model", "no start"])
def test_bad_input_gets_one_message_and_leaves_the_old_file(fault, bundle, out, monkeypatch):
    out.write_text("earlier")
    match fault:
        case "no enrolments":
            (bundle / "enrolments.csv").unlink()
            cause = "enrolments.csv"
        case "no outcomes":
            pl.read_csv(bundle / "enrolments.csv").drop("outcome").write_csv(
                bundle / "enrolments.csv"
            )
            cause = "no course has an outcome"
        case "no model":
            monkeypatch.setenv("COURSELIGHT_BASE_MODEL", str(bundle))
            cause = "model.json: no warning model here"
        case _:
            (bundle / "courses.csv").write_text("course\nC\n")
            for name in ("events", "submissions"):
                (bundle / f"{name}.csv").unlink()
            cause = '"C" has no start'

    result = analyse(bundle, out, "--history", bundle)

    assert result.exit_code == 1
    assert cause in result.stderr.splitlines()[-1]
    assert out.read_text() == "earlier"


def test_an_output_folder_that_is_missing_is_refused_before_the_work(bundle, tmp_path):
    result = analyse(bundle, tmp_path / "nowhere" / "out.csv")

    assert result.exit_code == 2
    assert "nowhere is not a folder" in result.stderr
    assert "Reading" not in result.stderr
