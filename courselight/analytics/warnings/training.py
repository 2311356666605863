"""The recipe for a base model, which must serve courses and sources that it has never met."""

from dataclasses import replace

import lightgbm
import numpy as np
import polars as pl

from courselight.analytics.warnings.examples import STAGES, examples_at_stages
from courselight.analytics.warnings.features import DIRECTIONS, FEATURE_NAMES, FEATURES, Source
from courselight.analytics.warnings.linear import Linear
from courselight.analytics.warnings.model import WarningModel
from courselight.analytics.warnings.snapshot import course_periods
from courselight.records.course_records import CourseRecords

# Few, shallow trees: they carry over better, and SHAP's cost grows with the square of the depth.
_TREE_SETTINGS = {
    "objective": "binary",
    "num_iterations": 150,
    "learning_rate": 0.08,
    "num_leaves": 10,
    "max_depth": 4,
    "min_data_in_leaf": 200,
    "feature_fraction": 0.4,
    "max_bin": 63,
    "monotone_constraints": DIRECTIONS,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "seed": 0,
    "verbosity": -1,
}
_TREE_SHARE = 0.5
_PENALTY = 1e-3

# Sources that a poorer LMS connection lacks, with the share of examples that lose them.
_POORER_SOURCES: dict[tuple[Source, ...], float] = {
    (): 0.5,
    ("classmates",): 0.03,
    ("classmates", "work"): 0.02,
    ("items", "kinds"): 0.1,
    ("marks",): 0.05,
    ("work", "marks"): 0.12,
    ("items", "kinds", "work", "marks"): 0.1,
    ("clicks", "items", "kinds"): 0.08,
}


def training_examples(records: CourseRecords) -> pl.DataFrame:
    """Finished courses as they ran, and again at three times the pace."""
    return pl.concat(
        [examples_at_stages(records), examples_at_stages(squeezed(records, 3), STAGES[1::3])]
    )


def train(examples: pl.DataFrame) -> WarningModel:
    examples = _with_poorer_sources(examples, np.random.default_rng(0))
    failed = examples["failed"].to_numpy()
    rows = lightgbm.Dataset(
        examples.select(FEATURE_NAMES).to_numpy(), failed, feature_name=FEATURE_NAMES
    )
    return WarningModel(
        linear=Linear.fit(examples, failed, penalty=_PENALTY),
        trees=lightgbm.train(_TREE_SETTINGS, rows).model_to_string(),
        tree_share=_TREE_SHARE,
        trained_on=tuple(examples["course"].unique().sort()),
    )


def without_sources(examples: pl.DataFrame, sources: tuple[Source, ...]) -> pl.DataFrame:
    """The examples as a connection that lacks `sources` would give them."""
    lost = (feature.name for feature in FEATURES if any(map(feature.needs, sources)))
    return examples.with_columns(pl.lit(None, pl.Float32).alias(name) for name in lost)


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
        enrolments=squeeze(records.enrolments, "enrolled_at", "left_at"),
        activity=squeeze(records.activity, "day"),
        assessments=squeeze(records.assessments, "due_at"),
        submissions=squeeze(records.submissions, "submitted_at", "graded_at", "released_at"),
    )


def _with_poorer_sources(examples: pl.DataFrame, random: np.random.Generator) -> pl.DataFrame:
    drawn = random.choice(len(_POORER_SOURCES), examples.height, p=list(_POORER_SOURCES.values()))
    return pl.concat(
        without_sources(examples.filter(drawn == number), sources)
        for number, sources in enumerate(_POORER_SOURCES)
    )
