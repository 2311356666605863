"""Simulated enrolments over two years, in which fashions change and most return after a break."""

from datetime import datetime

import numpy as np
import polars as pl

_WEEKS = 104
TRACK = 3  # courses that build on each other
_BY_FASHION, _BY_INTEREST = 0.4, 0.35  # the others go on along a track


def simulate_enrolments(
    courses: pl.Series, categories: int, students: int, now: datetime, seed: int
) -> pl.DataFrame:
    """`courses` lists equally large categories one after another, each in whole tracks."""
    random = np.random.default_rng(seed)
    count, width = len(courses), len(courses) // categories
    since_peak = np.arange(_WEEKS)[:, None] - random.uniform(-20, _WEEKS + 4, count)
    craze = 20 * np.exp(-np.abs(since_peak) / np.where(since_peak < 0, 2, 8))
    drift = random.normal(0, 0.08, (_WEEKS, count)).cumsum(0)
    appeal = np.exp(random.normal(0, 0.7, count) + drift) * (1 + craze)
    ladder = np.append(0, appeal.cumsum())

    def drawn(first: np.ndarray, among: int) -> np.ndarray:
        height = random.uniform(ladder[first], ladder[first + among])
        return np.asarray((np.searchsorted(ladder, height) - 1) % count)

    who, day = np.arange(students), random.uniform(0, 7 * _WEEKS, students) * 0.9
    interest, last = random.integers(categories, size=students), np.full(students, TRACK - 1)
    parts = []
    while len(who):
        week, way = (day // 7).astype(int) * count, random.random(len(who))
        goes_on = (way > _BY_FASHION + _BY_INTEREST) & (last % TRACK < TRACK - 1)
        chosen = np.where(
            way < _BY_FASHION, drawn(week, count), drawn(week + interest * width, width)
        )
        last = np.where(goes_on, last + 1, chosen)
        parts.append(pl.DataFrame({"course": courses.gather(last), "learner": who, "day": day}))
        interest = np.where(random.random(len(who)) < 0.2, last // width, interest)
        day = day + random.exponential(np.where(random.random(len(who)) < 0.3, 3, 100))
        stays = (day < 7 * _WEEKS) & (random.random(len(who)) < 0.9)
        who, day, interest, last = who[stays], day[stays], interest[stays], last[stays]
    ago = pl.duration(seconds=((7 * _WEEKS - pl.col("day")) * 86_400).cast(pl.Int64))
    return (
        pl.concat(parts)
        .sort("day")
        .unique(["course", "learner"], keep="first", maintain_order=True)
        .select("course", learner=pl.format("simulated-{}", "learner"), enrolled_at=now - ago)
    )
