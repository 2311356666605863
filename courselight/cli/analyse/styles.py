"""`courselight analyse styles`."""

from collections import defaultdict
from pathlib import Path

import polars as pl

from courselight.adapters.bundle.tables import Bundle
from courselight.analytics.styles.features import behaviour, tally_events
from courselight.analytics.styles.profiles import examples_of, read_course, serving_models
from courselight.analytics.styles.results import Verdict
from courselight.analytics.styles.selection import labelled_sets, select
from courselight.analytics.styles.vocabulary import DIMENSIONS, FEWEST_LABELLED
from courselight.cli.analyse import output

_COLUMNS = pl.Schema(
    {
        "course": pl.String(),
        "learner": pl.String(),
        "dimension": pl.String(),
        "leaning": pl.Float64(),
        "basis": pl.String(),
        "reasons": pl.String(),
    }
)


def run(bundle: Path, out: Path) -> None:
    output.report(f"Reading {bundle}")
    tables = Bundle(bundle)
    enrolments, events = tables.table("enrolments"), tables.of_students("events")
    items, scores = tables.table("items", required=False), _scores(tables)
    enrolled = dict(
        enrolments.group_by("course").agg(pl.col("learner").sort()).sort("course").rows()
    )
    courses = {
        course: behaviour(tally_events(events.filter(course=course), items.filter(course=course)))
        for course in enrolled
    }

    sets = labelled_sets([one for pair in courses.items() for one in examples_of(*pair, scores)])
    if sets:
        output.report("Comparing classifiers")
    verdicts = select(sets)
    for dimension in DIMENSIONS:
        output.report(f"{dimension}: {_in_words(dimension, verdicts.get(dimension))}")
    models = serving_models(sets, verdicts)

    output.report(f"Explaining {enrolments.height:,} enrolments")
    rows = [
        (course, learner, one.dimension, one.leaning, one.basis, " | ".join(one.reasons))
        for course, learners in enrolled.items()
        for learner, readings in read_course(learners, courses[course], models).items()
        for one in readings
    ]
    table = pl.DataFrame(rows, _COLUMNS, orient="row")
    output.write_csv(table.with_columns(pl.col("leaning").round(4)), out)


def _scores(tables: Bundle) -> dict[str, dict[str, float]]:
    """Someone who took the questionnaire more than once gets their mean."""
    given = tables.table("styles", required=False)
    means = given.group_by("learner", "dimension").agg(pl.mean("score"))
    if repeats := given.height - means.height:
        output.report(f"Repeated scores of a learner, averaged: {repeats:,}")
    scores: dict[str, dict[str, float]] = defaultdict(dict)
    for learner, dimension, score in means.iter_rows():
        scores[learner][dimension] = score
    if strangers := sorted(scores.keys() - set(tables.table("enrolments")["learner"])):
        output.report(
            f"Left out, with scores but no enrolment: {len(strangers):,}, such as {strangers[0]}"
        )
    return scores


def _in_words(dimension: str, verdict: Verdict | None) -> str:
    if verdict is None:
        return f"habits. Fewer than {FEWEST_LABELLED} active learners have a score."
    lines = [
        f"{'model' if verdict.serves else 'habits'}. {verdict.method}, the best of "
        f"{len(verdict.compared)}, has AUC {verdict.auc:.2f} within courses on "
        f"{verdict.tested_on:,} unseen learners (p = {verdict.p_value:.3f})",
        f"Hamming loss {verdict.scores.hamming_loss:.2f} "
        f"(majority guess {verdict.majority.hamming_loss:.2f})",
    ]
    labels = zip(DIMENSIONS[dimension], verdict.scores.labels, verdict.majority.labels, strict=True)
    lines += [
        f"{pole}: precision {own.precision:.2f} ({usual.precision:.2f}), "
        f"recall {own.recall:.2f} ({usual.recall:.2f}), F1 {own.f1:.2f} ({usual.f1:.2f})"
        for pole, own, usual in labels
    ]
    return "\n  ".join(lines)
