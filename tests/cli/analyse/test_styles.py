import numpy as np
import polars as pl
from click.testing import CliRunner

from courselight.adapters.bundle.tables import Bundle
from courselight.cli.analyse import command
from tests.support.styles import SILENT, write_habits


def analyse(folder):
    out = folder / "out"
    result = CliRunner().invoke(
        command, ["styles", str(folder), "--out", str(out)], catch_exceptions=False
    )
    assert result.exit_code == 0
    return pl.read_csv(out, schema_overrides={"learner": pl.String})


def test_without_scores_everyone_gets_habits_and_the_same_twice(tmp_path):
    write_habits(tmp_path)
    (tmp_path / "styles.parquet").unlink()
    rows = analyse(tmp_path)
    assert rows.columns == ["course", "learner", "dimension", "leaning", "basis", "reasons"]
    assert (rows.height, set(rows["basis"])) == (48, {"habits"})
    assert set(rows.filter(pl.col("leaning").is_null())["learner"]) == {SILENT}
    assert rows["leaning"].abs().max() <= 1
    assert rows.equals(analyse(tmp_path))


def test_a_course_without_events_has_no_leanings(tmp_path):
    write_habits(tmp_path)
    (tmp_path / "events.parquet").unlink()
    assert analyse(tmp_path)["leaning"].null_count() == 48


def test_a_label_planted_on_forum_use_in_oulad_is_found_and_named(shared, tmp_path):
    oulad = Bundle(shared / "data" / "oulad", "AAA-2013J")
    for name in "courses", "enrolments", "events":
        oulad.table(name).write_parquet(tmp_path / f"{name}.parquet")
    forum = (
        oulad.table("events")
        .group_by("learner")
        .agg(pl.col("count").filter(kind="forumng").sum())
        .sort("learner")
    )
    flipped = pl.Series(np.random.default_rng(0).random(forum.height) < 0.1)
    active = (pl.col("count") > pl.median("count")) ^ flipped
    labels = forum.with_columns(dimension=pl.lit("active_reflective"), score=7 - 14 * active)
    labels.write_csv(tmp_path / "styles.csv")

    rows = analyse(tmp_path)

    assert set(rows.filter(basis="model")["dimension"]) == {"active_reflective"}
    served = rows.join(labels, ["learner", "dimension"]).drop_nulls("leaning")
    assert served["reasons"].str.contains("forums").mean() > 0.9
    assert (served["leaning"] * served["score"] > 0).mean() > 0.8
