"""All ten steps for some courses, as data that JSON can hold."""

from collections.abc import Mapping
from dataclasses import asdict
from datetime import datetime
from math import ceil
from typing import Any

import polars as pl

from courselight.analytics.warnings.dnna import tracking, week_graph
from courselight.analytics.warnings.dnna.network import Dnna
from courselight.analytics.warnings.logistic import chance
from courselight.analytics.warnings.sequences import CHANNELS, WEEKS, as_array, weekly_sequences
from courselight.analytics.warnings.snapshot import take_snapshot
from courselight.records.course_records import CourseRecords

_NAMES = [channel.name for channel in CHANNELS]


def interpret(
    records: CourseRecords, as_of: Mapping[str, datetime], network: Dnna
) -> dict[str, dict[str, Any]]:
    """By course. Outcomes, where a course has them all, serve only to score steps 5 and 6."""
    snapshot = take_snapshot(records, as_of)
    outcomes = records.enrolments.group_by("course", "learner").agg(
        failed=(pl.col("outcome") != "pass").cast(pl.Float64).min()
    )
    learners = snapshot.learners.hstack(weekly_sequences(snapshot)).join(
        outcomes, on=["course", "learner"], maintain_order="left"
    )
    return {
        rows["course"][0]: _of_course(rows, network) for rows in learners.partition_by("course")
    }


def _of_course(learners: pl.DataFrame, network: Dnna) -> dict[str, Any]:
    sequences = as_array(learners)
    parts, heat_maps = network.decompose(sequences), network.heat_maps(sequences)
    # A feature that the source lacks explains nothing, and nor does a week before the start.
    heat_maps *= sequences.any(axis=(0, 2), keepdims=True)
    heat_maps = heat_maps[:, :, : min(max(ceil(learners["elapsed"][0] / 7), 1), WEEKS)]
    top = tracking.top_features(heat_maps)
    failed = None if learners["failed"].has_nulls() else learners["failed"].to_numpy()
    weeks, weights = week_graph.features_of_weeks(heat_maps), week_graph.tf_idf(heat_maps)
    each = zip(
        learners["learner"],
        chance(network.logits(sequences)).tolist(),
        parts.concepts.tolist(),
        parts.residual.tolist(),
        week_graph.credibility(weights).tolist(),
        strict=True,
    )
    return {
        "top_features": top,
        "reliability": asdict(tracking.reliability(network, sequences, list(top), failed)),
        "graph": week_graph.edges(weeks),
        "week_similarity": week_graph.similarity(weeks).tolist(),
        "discriminant_features": week_graph.discriminant_features(weights),
        "baseline": parts.baseline,
        "learners": {
            learner: {
                "risk": risk,
                "concepts": dict(zip(_NAMES, concepts, strict=True)),
                "residual": residual,
                "credibility": credibility,
            }
            for learner, risk, concepts, residual, credibility in each
        },
    }
