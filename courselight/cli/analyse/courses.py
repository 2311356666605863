"""`courselight analyse courses`."""

from pathlib import Path

import polars as pl

from courselight.adapters.bundle.offerings import read_offerings
from courselight.analytics.courses.catalogue import Catalogue
from courselight.analytics.courses.history import History
from courselight.analytics.courses.reasons import Reason, describe
from courselight.analytics.courses.report import Report, Serving
from courselight.analytics.courses.suggestions import SUGGESTIONS, suggest
from courselight.analytics.courses.training import train
from courselight.cli.analyse import output


def run(bundle: Path, top: int, out: Path) -> None:
    output.report(f"Reading {bundle}")
    runs, enrolments = read_offerings(bundle)
    runs = runs.with_columns(offered=pl.col("visible") & pl.col("open"))
    rows = SUGGESTIONS.to_frame()
    if enrolments.height:
        catalogue = Catalogue(runs)
        recommender = train(
            catalogue,
            History.of(enrolments, catalogue, now=None),
            lambda share: output.report(f"Learning from the enrolments: {share:.0%}"),
        )
        output.report(_verdict(recommender.report))
        output.report(f"Ranking courses for {enrolments['learner'].n_unique():,} learners")
        rows = suggest(recommender, top, lambda share: None)
    if rows.is_empty():
        output.report("No learner has a course left that is visible, open and not ended")
    output.write_csv(_in_words(rows, runs), out)


def _verdict(report: Report) -> str:
    if not (report.blend and report.popularity):
        return "Too few learners have taken a second course to test on, so fixed weights serve"
    return (
        f"Recall@10 on {report.tested:,} held-out learners: blend {report.blend.recall_at_10:.3f}, "
        f"popularity {report.popularity.recall_at_10:.3f}. "
        + ("The blend serves" if report.serving is Serving.BLEND else "Popularity serves")
    )


def _in_words(rows: pl.DataFrame, runs: pl.DataFrame) -> pl.DataFrame:
    titles = runs.select(source="course", title=pl.coalesce("title", "course " + pl.col("course")))
    rows = rows.join(titles, "source", "left", maintain_order="left")
    key = ["reason", "title", "category"]
    cases = rows.select(key).unique()
    words = [describe(Reason(reason), *facts) for reason, *facts in cases.iter_rows()]
    cases = cases.with_columns(words=pl.Series(words, dtype=pl.String))
    rows = rows.join(cases, key, nulls_equal=True, maintain_order="left")
    return rows.select("learner", "rank", "course", reason="words")
