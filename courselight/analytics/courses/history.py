"""Who took which course, in order."""

from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from courselight.analytics.courses.catalogue import Catalogue, in_days
from courselight.records.schemas import TIME, conform

Places = NDArray[np.int64]
Values = NDArray[np.floating]

ENROLMENTS = pl.Schema(
    {
        "course": pl.String(),
        "learner": pl.String(),
        "enrolled_at": TIME,
        "active_days": pl.Float64(),
        "weekend_days": pl.Float64(),  # of the active days
    }
)
HABIT_BANDS = 8


@dataclass(frozen=True)
class History:
    """One row for each learner and course, sorted by learner and then by time."""

    rows: pl.DataFrame
    learners: pl.Series  # their ids, by place
    courses: int
    timed: bool
    now: float  # in days

    @classmethod
    def of(cls, enrolments: pl.DataFrame, catalogue: Catalogue, now: datetime | None) -> Self:
        """Enrolments in unknown courses are left out. Without `now`, it is the latest one."""
        given = conform(enrolments, ENROLMENTS)
        learners = given["learner"].unique(maintain_order=True)
        runs = catalogue.runs.select("course", "place", "start")
        rows = given.join(runs, on="course", maintain_order="left")
        rows = rows.with_columns(day=in_days("enrolled_at"))
        timed = 2 * rows["day"].count() > rows.height
        latest = pl.coalesce(pl.max("day"), pl.max("start"), 0.0)
        today = now.timestamp() / 86_400 if now else rows.select(latest).item()
        day = pl.coalesce("day", "start", pl.min("day")).clip(upper_bound=today)
        rows = (
            rows.join(learners.to_frame().with_row_index("who"), "learner", maintain_order="left")
            .select(
                "active_days",
                "weekend_days",
                learner=pl.col("who").cast(pl.Int64),
                run="course",
                course="place",
                day=day if timed else pl.lit(today),
            )
            .sort("learner", "day", maintain_order=True)
            .unique(["learner", "course"], keep="first", maintain_order=True)
        )
        return cls(rows, learners, catalogue.size, timed, today)

    def only(self, kept: NDArray[np.bool_], now: float) -> Self:
        return replace(self, rows=self.rows.filter(kept), now=now)

    @cached_property
    def learner(self) -> Places:
        return self.rows["learner"].to_numpy()

    @cached_property
    def course(self) -> Places:
        return self.rows["course"].to_numpy()

    @cached_property
    def day(self) -> Values:
        return self.rows["day"].to_numpy()

    @cached_property
    def lengths(self) -> Places:
        return np.bincount(self.learner, minlength=len(self.learners))

    @cached_property
    def ends(self) -> Places:
        """For each learner, the row after their last."""
        return np.cumsum(self.lengths)

    @cached_property
    def steps_back(self) -> Places:
        """For each row, how many courses its learner has taken since."""
        return self.ends[self.learner] - 1 - np.arange(self.rows.height)

    @cached_property
    def position(self) -> Places:
        """For each row, how many courses its learner had taken before."""
        return self.lengths[self.learner] - 1 - self.steps_back

    @cached_property
    def habits(self) -> Places:
        """For each row, bands of study time and of weekend study so far; 0 where unknown."""
        if not self.rows["active_days"].count():
            return np.zeros((self.rows.height, 2), np.int64)

        def so_far(value: pl.Expr) -> pl.Expr:
            return value.fill_null(0).cum_sum().over("learner")

        days = so_far(pl.col("active_days"))
        bands = self.rows.select(
            time=(days / so_far(pl.col("active_days").is_not_null()) + 1).log(2),
            weekends=so_far(pl.col("weekend_days")) / days * (HABIT_BANDS - 1),
        )
        coded = (pl.all().floor() + 1).fill_nan(0).clip(0, HABIT_BANDS - 1).cast(pl.Int64)
        return bands.select(coded).to_numpy()

    def freshness(self, half_life: float) -> Values:
        """A weight for each row. With no times, each later course stands for ten days."""
        age = self.now - self.day if self.timed else 10.0 * self.steps_back
        return np.asarray(0.5 ** (age / half_life))

    def by_learner(self, weights: Values) -> sparse.csr_array:
        shape = (len(self.learners), self.courses)
        table = sparse.csr_array((weights.astype(np.float32), (self.learner, self.course)), shape)
        table.eliminate_zeros()
        return table

    def latest(self, learners: Places, count: int) -> Places:
        """Each learner's last courses, newest first, filled up with -1."""
        back = np.arange(count)
        rows = np.where(back < self.lengths[learners, None], self.ends[learners, None] - back, 0)
        return np.append(-1, self.course)[rows]

    def pairs(self, apart: int) -> tuple[Places, Places]:
        """The earlier and the later rows of one learner that are `apart` steps from each other."""
        later = np.flatnonzero(self.position >= apart)
        return later - apart, later
