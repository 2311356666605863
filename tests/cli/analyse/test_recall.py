from datetime import UTC, datetime, timedelta

import numpy as np
import polars as pl
import pytest
from click.testing import CliRunner

from courselight.cli import main

START = datetime(2030, 3, 4, tzinfo=UTC)


def simulated(length=1200, course="c", seed=0):
    random = np.random.default_rng(seed)
    learner, question = random.integers(15, size=length), random.integers(20, size=length)
    log_odds = random.normal(0, 1, 15)[learner] + random.normal(0, 1.5, 20)[question]
    return pl.DataFrame(
        {
            "course": course,
            "learner": learner.astype(str),
            "question": question.astype(str),
            "time": [START + timedelta(minutes=30 * row) for row in range(length)],
            "correct": random.logistic(log_odds) > 0,
        }
    )


@pytest.fixture
def run(tmp_path):
    def run(answers, start="2030-03-04"):
        answers.write_csv(tmp_path / "answers.csv")
        options = ["--from", start, "--out", str(tmp_path / "out.txt")]
        return CliRunner().invoke(main, ["analyse", "recall", str(tmp_path), *options])

    return run


@pytest.fixture
def predict(run, tmp_path):
    def predict(*arguments):
        result = run(*arguments)
        assert result.exit_code == 0, result.output
        return dict(pl.read_csv(tmp_path / "out.txt").select("row", "p_correct").iter_rows())

    return predict


def test_it_beats_a_constant_and_never_looks_ahead(predict):
    answers = simulated()
    chances = predict(answers, "2030-03-16T12:00Z")
    flipped = predict(answers.with_columns(pl.col("correct") ^ (pl.row_index() >= 900)))
    right, chance = answers["correct"].to_numpy()[600:], np.array([*chances.values()])

    assert list(chances) == list(range(600, 1200))
    assert np.mean((chance - right) ** 2) < 0.8 * right.var()
    assert all(chances[row] == flipped[row] for row in range(600, 901))
    assert chances[950] != flipped[950]


def test_neither_other_courses_nor_the_order_of_rows_change_a_prediction(predict):
    answers = simulated(300)
    alone = predict(answers)
    mixed = predict(pl.concat([answers.reverse(), simulated(300, "other", seed=1)]))

    assert [mixed[299 - row] for row in range(300)] == list(alone.values())


@pytest.mark.parametrize("asked", [0, 250, 500])
def test_rows_that_were_only_studied_get_a_chance_too(predict, asked):
    answers = simulated(500).with_columns(correct=pl.when(pl.row_index() < asked).then("correct"))

    assert [0 < chance < 1 for chance in predict(answers).values()] == [True] * 500


def test_a_time_without_an_offset_is_in_the_zone_of_the_course(predict, tmp_path):
    (tmp_path / "courses.csv").write_text("course,timezone\nc,Asia/Tokyo\n")

    assert min(predict(simulated(10), "2030-03-04 10:00")) == 2
    assert predict(simulated(10), "2031-01-01") == predict(simulated(10).clear()) == {}


def test_bad_input_is_named_and_writes_nothing(run, tmp_path):
    assert "is not like 2030-03-04" in run(simulated(5), "last week").output
    result = run(simulated(5).with_columns(correct=pl.lit("maybe")))

    assert (result.exit_code, "answers.csv" in result.output) == (1, True)
    assert not (tmp_path / "out.txt").exists()
