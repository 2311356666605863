"""The recipe for a base model, which must serve courses and sources that it has never met."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import product

import numpy as np
import polars as pl

from courselight.analytics.warnings.attempts import with_earlier_attempts
from courselight.analytics.warnings.examples import STAGES, examples_at_stages
from courselight.analytics.warnings.features import FEATURES, Source
from courselight.analytics.warnings.linear import Linear
from courselight.analytics.warnings.members import Network, Trees
from courselight.analytics.warnings.model import WarningModel
from courselight.analytics.warnings.scorecard import auc_within
from courselight.analytics.warnings.sequences import CHANNELS
from courselight.analytics.warnings.snapshot import course_periods
from courselight.records.course_records import CourseRecords

_FOLDS, _ROWS_TO_CHOOSE_BY = 3, 80_000
_EVEN_SHARES = {"linear": 0.5, "trees": 0.5, "dnna": 0.0}  # with one course, nothing is unseen
_PRICE_OF_TORCH = 0.001  # in AUC: it costs every worker memory and seconds of start-up

# Sources that a poorer LMS connection lacks, with the share of examples that lose them.
_POORER_SOURCES: dict[tuple[Source, ...], float] = {
    (): 0.65,
    ("classmates",): 0.02,
    ("classmates", "work"): 0.02,
    ("items", "kinds"): 0.05,
    ("marks",): 0.03,
    ("work", "marks"): 0.07,
    ("items", "kinds", "work", "marks"): 0.07,
    ("clicks", "items", "kinds"): 0.04,
    ("clicks", "items", "kinds", "work", "marks"): 0.02,
    ("visits", "clicks", "items", "kinds"): 0.03,
}


def training_examples(records: CourseRecords) -> pl.DataFrame:
    """Finished courses as they ran, and again at three times the pace."""
    records = with_earlier_attempts(records, records)
    return pl.concat(
        [
            examples_at_stages(records, weeks=True),
            examples_at_stages(squeezed(records, 3), STAGES[1::3], weeks=True),
        ]
    )


def train(examples: pl.DataFrame, shares: Mapping[str, float] | None = None) -> WarningModel:
    """Without `shares`, the members get those that do best on subjects left out of training."""
    shares = shares or _winning_shares(examples)
    examples = with_poorer_sources(examples)
    failed = examples["failed"].to_numpy()
    return WarningModel(
        linear=Linear.fit(examples, failed),
        trees=Trees.fit(examples, failed),
        dnna=Network.fit(examples, failed),
        shares=shares,
        trained_on=tuple(examples["course"].unique().sort()),
    )


def best_blend(held_out: pl.DataFrame) -> dict[str, float]:
    """The shares, in tenths, of the members' columns of log odds that rank each stage best."""

    def merit(shares: Mapping[str, float]) -> float:
        blend = pl.sum_horizontal(pl.col(name) * share for name, share in shares.items())
        auc = auc_within(held_out.select("stage", "failed", risk=blend), "stage") or 0
        return auc - _PRICE_OF_TORCH * (shares["dnna"] > 0)

    blends = (
        {name: part / 10 for name, part in zip(_EVEN_SHARES, tenths, strict=True)}
        for tenths in product(range(11), repeat=len(_EVEN_SHARES))
        if sum(tenths) == 10
    )
    return max(blends, key=merit)


def _winning_shares(examples: pl.DataFrame) -> dict[str, float]:
    # A learner's examples are much alike, so a sample of them loses little.
    examples = examples.sample(min(examples.height, _ROWS_TO_CHOOSE_BY), seed=0)
    subject = pl.coalesce("series", "course")
    folds = examples.select(subject.rank("dense") % _FOLDS).to_series()
    if folds.n_unique() == 1:
        return _EVEN_SHARES
    held_out = []
    for fold in folds.unique().sort():
        members = train(examples.filter(folds != fold), _EVEN_SHARES).members
        unseen = examples.filter(folds == fold)
        logits = {name: member.logits(unseen) for name, member in members.items()}
        held_out.append(unseen.select("stage", "failed", **logits))
    return best_blend(pl.concat(held_out))


def without_sources(examples: pl.DataFrame, sources: tuple[Source, ...]) -> pl.DataFrame:
    """The examples as a connection that lacks `sources` would give them."""
    lost = [feature.name for feature in FEATURES if any(map(feature.needs, sources))]
    lost += [channel.column for channel in CHANNELS if any(map(channel.needs, sources))]
    return examples.with_columns(
        pl.lit(None, kind).alias(name) for name, kind in examples.schema.items() if name in lost
    )


def squeezed(records: CourseRecords, factor: float) -> CourseRecords:
    """The same courses with everything happening `factor` times sooner after the start."""
    courses = course_periods(records)
    origins = courses.select("course", origin="start")

    def squeeze(table: pl.DataFrame, *times: str) -> pl.DataFrame:
        origin = pl.col("origin")
        sooner = (
            (origin + (pl.col(time).cast(origins["origin"].dtype) - origin) / factor).alias(time)
            for time in times
        )
        return (
            table.join(origins, on="course").with_columns(sooner).drop("origin").cast(table.schema)
        )

    return replace(
        records,
        courses=squeeze(courses, "end").with_columns(pl.col("holidays").list.head(0)),
        enrolments=squeeze(records.enrolments, "enrolled_at", "left_at", "attempt_ended_at"),
        activity=squeeze(records.activity, "day"),
        assessments=squeeze(records.assessments, "due_at"),
        submissions=squeeze(records.submissions, "submitted_at", "graded_at", "released_at"),
    )


def with_poorer_sources(examples: pl.DataFrame) -> pl.DataFrame:
    random = np.random.default_rng(0)
    drawn = random.choice(len(_POORER_SOURCES), examples.height, p=list(_POORER_SOURCES.values()))
    return pl.concat(
        without_sources(examples.filter(drawn == number), sources)
        for number, sources in enumerate(_POORER_SOURCES)
    )
