"""From finished runs to a lesson for a running course, and that course seen beside it."""

from collections.abc import Mapping, Sequence
from itertools import groupby

import numpy as np

from courselight.analytics.knowledge.behaviour import Behaviour, Flags, stacked
from courselight.analytics.knowledge.critical_path import (
    habits_of,
    path_weeks,
    route_through,
)
from courselight.analytics.knowledge.intervals import key_intervals
from courselight.analytics.knowledge.lesson import ClassSoFar, Lesson, PathWeek, Stage
from courselight.analytics.knowledge.path_model import fit_stage
from courselight.analytics.knowledge.rule import Keeping, is_kept, keeping_of
from courselight.records.anonymity import SMALLEST_GROUP


def learn(runs: Sequence[Behaviour], concept_classes: Mapping[str, str]) -> Lesson | None:
    """`runs` are stretched to the running course's calendar. None if too few passed in them."""
    weeks = path_weeks(runs) if runs else []
    if not weeks:
        return None
    passed = stacked(runs, lambda run: run.passed)
    each = [keeping_of(run, weeks) for run in runs]
    keeping = Keeping(np.vstack([k.counted for k in each]), np.vstack([k.kept for k in each]))
    intervals = key_intervals(keeping, passed, [week.number for week in weeks])

    def interval_of(week: PathWeek) -> tuple[int, int] | None:
        return next((ends for ends in intervals if ends[0] <= week.number <= ends[1]), None)

    stages = []
    for interval, grouped in groupby(weeks, interval_of):
        within = list(grouped)
        first, last = within[0].number, within[-1].number
        stage = Stage(
            first=first,
            last=last,
            key=interval is not None,
            route=route_through(runs, within),
            days=np.median([week.passed.days for week in within]),
            kept_by_passed=_share_keeping(keeping, passed, first, last),
            kept_by_others=_share_keeping(keeping, ~passed, first, last),
        )
        if stage.key:
            stage.passed_fit = fit_stage(runs, stage, concept_classes, passed=True)
            stage.others_fit = fit_stage(runs, stage, concept_classes, passed=False)
        stages.append(stage)
    return Lesson(
        passed=int(passed.sum()),
        others=int((~passed).sum()),
        weeks=weeks,
        stages=stages,
        kept_by_passed=keeping.share_by_week(passed),
        kept_by_others=keeping.share_by_week(~passed),
    )


def class_so_far(run: Behaviour, keeping: Keeping) -> ClassSoFar:
    habits = {
        week + 1: habits_of(run.days[present, week], run.active[present, week])
        for week, present in enumerate(run.present.T)
    }
    return ClassSoFar(
        length=len(run.teaching),
        holidays=(np.flatnonzero(~run.teaching) + 1).tolist(),
        weeks_over=int(np.flatnonzero(run.present.any(axis=0)).max(initial=-1)) + 1,
        habits={week: found for week, found in habits.items() if found},
        kept=keeping.share_by_week(np.ones_like(run.passed)),
    )


def _share_keeping(keeping: Keeping, who: Flags, first: int, last: int) -> float | None:
    kept, counted = keeping.weeks_within(first, last)
    verdicts = is_kept(kept, counted)[who & (counted > 0)]
    return float(verdicts.mean()) if len(verdicts) >= SMALLEST_GROUP else None
