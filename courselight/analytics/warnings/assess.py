"""From records to explained risks."""

import json
from collections.abc import Mapping
from datetime import datetime

import numpy as np
import polars as pl

from courselight.analytics.warnings.evidence import reasons_for
from courselight.analytics.warnings.features import features_of, measure
from courselight.analytics.warnings.logistic import chance
from courselight.analytics.warnings.model import WarningModel
from courselight.analytics.warnings.reasons import TOO_LITTLE_DATA
from courselight.analytics.warnings.sequences import weekly_sequences
from courselight.analytics.warnings.snapshot import take_snapshot
from courselight.records.course_records import CourseRecords

ASSESSED = pl.Schema(
    {
        "course": pl.String(),
        "learner": pl.String(),
        "risk": pl.Float64(),  # of failing or withdrawing; never null
        "enough_data": pl.Boolean(),
        "reasons": pl.String(),  # a JSON list of {"code", "facts", "weight"}, strongest first
    }
)
_NOTHING_TO_GO_ON = json.dumps([{"code": TOO_LITTLE_DATA, "facts": {}, "weight": 0}])


def assess(
    records: CourseRecords,
    as_of: Mapping[str, datetime],
    model: WarningModel,
    *,
    live: bool = False,
    clicks_from: Mapping[str, datetime] | None = None,
) -> pl.DataFrame:
    """A row for everyone enrolled at their course's time in `as_of`, from what was known by then.

    Pass `live` when the records hold nothing later than `as_of`, so that today's activity counts.
    `clicks_from` names courses whose earlier clicks are unknown.
    """
    snapshot = take_snapshot(records, as_of, live=live, clicks_from=clicks_from)
    measures = measure(snapshot)
    if measures.is_empty():
        return ASSESSED.to_frame()
    features = features_of(measures)
    if model.reads_weeks:
        features = features.hstack(weekly_sequences(snapshot))
    logits, contributions = model.logits(features), model.contributions(features)
    assert np.allclose(contributions.sum(axis=1), logits, atol=1e-6), (
        "reasons must explain the risk"
    )

    return measures.select(
        "course",
        "learner",
        risk=pl.Series(chance(logits)).round(6),
        enough_data="enough_data",
        reasons=pl.when("enough_data")
        .then(reasons_for(measures, contributions))
        .otherwise(pl.lit(_NOTHING_TO_GO_ON)),
    )
