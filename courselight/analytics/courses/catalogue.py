"""The catalogue as models see it: the runs of one series are one course, known by its place."""

from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer

from courselight.analytics.courses.links import strongest_products
from courselight.records.schemas import TIME, conform

RUNS = pl.Schema(
    {
        "course": pl.String(),
        "title": pl.String(),
        "series": pl.String(),
        "start": TIME,
        "end": TIME,
        "category": pl.String(),
        "description": pl.String(),
        "difficulty": pl.String(),
        "instructor": pl.String(),
        "rating": pl.Float64(),
        "length_days": pl.Float64(),
        "offered": pl.Boolean(),  # may be recommended until it ends
    }
)
TRAITS = ("category", "difficulty", "instructor", "length", "rating")
_BANDS = 5


def in_days(column: str) -> pl.Expr:
    return pl.col(column).dt.epoch("s") / 86_400


class Catalogue:
    def __init__(self, runs: pl.DataFrame) -> None:
        key = pl.coalesce("series:" + pl.col("series"), "run:" + pl.col("course"))
        self.runs = conform(runs, RUNS).with_columns(
            pl.col("offered").fill_null(True),
            place=key.rank("dense").cast(pl.Int64) - 1,
            start=in_days("start"),
            end=in_days("end"),
            length=pl.coalesce("length_days", in_days("end") - in_days("start")),
        )
        described = pl.col("title", "description", *TRAITS).drop_nulls().last()
        self.courses = self.runs.sort("start", "course").group_by("place").agg(described)
        self.courses = self.courses.sort("place")
        self.size = self.courses.height

    @cached_property
    def traits(self) -> dict[str, NDArray[np.int64]]:
        """Each trait as a code from 1, or 0 where it is unknown. Numbers are put in bands."""

        def coded(name: str) -> pl.Expr:
            value = pl.col(name)
            if self.courses.schema[name].is_numeric():
                return (value.rank("min") * _BANDS / value.count()).ceil()
            return value.rank("dense")

        codes = self.courses.select(coded(name).fill_null(0).cast(pl.Int64) for name in TRAITS)
        return {name: codes[name].to_numpy(writable=True) for name in TRAITS}

    @cached_property
    def likeness(self) -> sparse.csr_array:
        """The cosine of two courses' titles and descriptions."""
        words = pl.concat_str("title", "title", "description", separator=" ", ignore_nulls=True)
        counter = HashingVectorizer(
            stop_words="english", strip_accents="unicode", alternate_sign=False, norm=None
        )
        counts = counter.transform(self.courses.select(words.fill_null("")).to_series())
        vectors = sparse.csr_array(TfidfTransformer(sublinear_tf=True).fit_transform(counts))
        return strongest_products(vectors)

    def running(self, day: float) -> pl.DataFrame:
        """The runs that have not ended."""
        return self.runs.filter((pl.col("end") >= day).fill_null(True))

    def mask(self, runs: pl.DataFrame) -> NDArray[np.bool_]:
        return np.isin(np.arange(self.size), runs["place"].to_numpy())

    def days_to_start(self, day: float) -> NDArray[np.float64]:
        """Of each course's nearest run; negative once it has begun, and infinite if unknown."""
        waits = self.running(day).select("place", wait=pl.col("start") - day).drop_nulls()
        nearest = waits.sort(pl.col("wait").abs(), "wait").unique("place", keep="first")
        days = np.full(self.size, np.inf)
        days[nearest["place"].to_numpy()] = nearest["wait"].to_numpy()
        return days
