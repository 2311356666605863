"""How the students of one simulated course behave, from its first day to its last."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from courselight.demo.names import fictional_name
from courselight.demo.syllabus import MATERIALS, Syllabus
from courselight.records import schemas

_STEADY, _FADER, _LATE_STARTER, _LEAVER = range(4)
_SHARES = (0.66, 0.16, 0.10, 0.08)
_WEEKDAYS = np.array([1.3, 1.2, 1.15, 1.2, 0.95, 0.45, 0.75])
_PASS_MARK = 45
_MODULES = {"quiz": "quiz", "assignment": "assign", "exam": "assign"}  # as Moodle logs each


class Cohort:
    """Students with a hidden effort for each day, from which clicks and marks both follow."""

    def __init__(self, syllabus: Syllabus, numbers: Sequence[int], random: np.random.Generator):
        self._syllabus = syllabus
        self._numbers = numbers
        self._random = random
        self._learners = pl.Series("learner", [f"student-{number + 1}" for number in numbers])

        size, days = len(numbers), syllabus.weeks * 7
        pattern = random.choice(len(_SHARES), size, p=_SHARES)
        diligence = random.normal(size=size)
        self._ability = 0.4 * diligence + random.normal(0, 0.9, size)
        turn = random.uniform(0.05, 0.55, size) * days
        self._leaves_on = np.where(pattern == _LEAVER, turn + random.uniform(10, 30, size), np.inf)

        day = np.arange(days)
        fading = np.isin(pattern, [_FADER, _LEAVER])[:, None]
        begins_on = np.where(pattern == _LATE_STARTER, random.uniform(8, 28, size), 0)
        self._effort = (
            np.exp(0.4 * diligence)[:, None]
            * random.lognormal(0, 0.25, (size, syllabus.weeks)).repeat(7, axis=1)
            * np.where(fading, 0.03 + 0.97 * np.exp(-(day - turn[:, None]).clip(0) / 7), 1)
            * ((day >= begins_on[:, None]) & (day + 1 < self._leaves_on[:, None]))
        )

    def events(self, submissions: pl.DataFrame) -> pl.DataFrame:
        """Their visits, and the click with which each of `submissions` was handed in."""
        hand_ins = submissions.join(
            self._syllabus.assessments(), on="assessment", maintain_order="left"
        ).select(
            "course",
            "learner",
            time="submitted_at",
            kind=pl.col("kind").replace_strict(_MODULES),
            count=1,
        )
        clicks = (schemas.conform(rows, schemas.EVENTS) for rows in (self._visits(), hand_ins))
        return pl.concat(clicks).sort("time", maintain_order=True)

    def submissions(self) -> pl.DataFrame:
        """Whoever has put in little effort lately hands in late, or not at all."""
        handed_in = []
        random, size = self._random, len(self._learners)
        for assessment in self._syllabus.assessments().iter_rows(named=True):
            due = (assessment["due_at"] - self._syllabus.start).total_seconds() / 86400
            effort = self._effort[:, max(0, int(due) - 9) : int(due) + 1].mean(axis=1).clip(0, 1.6)
            late = random.random(size) < 0.03 + 0.5 * np.exp(-3 * effort)
            day = due + np.where(late, random.uniform(0.1, 3, size), -random.uniform(0, 2.5, size))
            made = (random.random(size) < 0.99 - 0.95 * np.exp(-5 * effort)) & (
                day < self._leaves_on
            )
            # A quiz marks itself, and shows the mark once it has closed.
            automatic = assessment["kind"] == "quiz"
            graded = day if automatic else due + random.uniform(3, 6, size)
            released = np.maximum(graded, due if automatic else due + 7)
            score = 50 + 11 * self._ability + 17 * effort + random.normal(0, 8, size)
            rows = self._learners.to_frame().with_columns(
                course=pl.lit(self._syllabus.course),
                assessment=pl.lit(assessment["assessment"]),
                submitted_at=self._times(day),
                graded_at=self._times(graded),
                released_at=self._times(released),
                score=score.clip(0, 100).round(),
            )
            handed_in.append(schemas.conform(rows.filter(made), schemas.SUBMISSIONS))
        return pl.concat(handed_in)

    def enrolments(self, submissions: pl.DataFrame) -> pl.DataFrame:
        """Everyone, with the outcome that `submissions` earned them."""
        marks = (
            submissions.join(self._syllabus.assessments(), on="assessment")
            .group_by("learner")
            .agg(mark=(pl.col("score") * pl.col("weight") / 100).sum().round(1))
        )
        stays = self._leaves_on >= self._effort.shape[1]
        return (
            self._learners.to_frame()
            .with_columns(
                course=pl.lit(self._syllabus.course),
                name=pl.Series([fictional_name(number) for number in self._numbers]),
                enrolled_at=self._times(-self._random.uniform(3, 40, len(self._learners))),
                left_at=self._times(np.where(stays, np.nan, self._leaves_on)),
            )
            .join(marks, on="learner", how="left", maintain_order="left")
            .with_columns(
                outcome=pl.when(pl.col("left_at").is_not_null())
                .then(pl.lit("withdrawn"))
                .when(pl.col("mark") >= _PASS_MARK)
                .then(pl.lit("pass"))
                .otherwise(pl.lit("fail"))
            )
            .drop("mark")
        )

    def _visits(self) -> pl.DataFrame:
        """In the day and evening, each a run of clicks in one week's section."""
        random, days = self._random, self._effort.shape[1]
        visits = random.poisson(0.85 * self._effort * np.resize(_WEEKDAYS, days))
        student, day = np.divmod(np.arange(visits.size).repeat(visits.ravel()), days)
        hour = random.normal(random.choice([12, 19], day.size), 2).clip(6, 22.5)
        week = (day // 7 - (random.geometric(0.75, day.size) - 1)).clip(0)  # some look back

        visit = np.arange(day.size).repeat(1 + random.poisson(6, day.size))
        material = random.choice(len(MATERIALS), visit.size, p=[row[2] for row in MATERIALS])
        clicked = self._syllabus.items().select("course", "item", "kind")
        opened: pl.DataFrame = clicked[week[visit] * len(MATERIALS) + material]
        return opened.with_columns(
            self._learners.gather(student[visit]),
            time=self._times(day[visit] + (hour[visit] + random.uniform(0, 0.7, visit.size)) / 24),
            count=1,
        )

    def _times(self, days: NDArray[np.floating]) -> pl.Series:
        """The moments so many days into the course, to the second."""
        seconds = pl.Series(days * 86400 + self._syllabus.start.timestamp(), nan_to_null=True)
        return (seconds.cast(pl.Int64) * 1_000_000).cast(schemas.TIME)
