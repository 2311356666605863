"""Keeping to the path, and the paper's OR and AND rule over the key warning intervals."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from courselight.analytics.knowledge.behaviour import Behaviour, Flags, Numbers
from courselight.analytics.knowledge.lesson import PathWeek, Stage
from courselight.records.activity_classes import ACTIVITY_CLASSES
from courselight.records.anonymity import SMALLEST_GROUP

_ON_OFFER = 0.25  # a step that fewer of a class take is probably not there to take
_LATELY = 4  # weeks


@dataclass(frozen=True)
class Keeping:
    """By student and week."""

    counted: Flags
    kept: Flags

    def weeks_within(self, first: int, last: int) -> tuple[Numbers, Numbers]:
        """By student, how many weeks were kept and how many counted."""
        weeks = slice(first - 1, last)
        return self.kept[:, weeks].sum(axis=1), self.counted[:, weeks].sum(axis=1)

    def share_by_week(self, who: Flags) -> dict[int, float]:
        kept, counted = self.kept[who].sum(axis=0), self.counted[who].sum(axis=0)
        enough = np.flatnonzero(counted >= SMALLEST_GROUP)
        return {int(week) + 1: round(float(kept[week] / counted[week]), 3) for week in enough}


@dataclass(frozen=True)
class Verdict:
    """By student."""

    on_track: Flags
    flagged: Flags
    intervals: Numbers  # student, key interval, then weeks kept and weeks counted


def keeping_of(run: Behaviour, weeks: Sequence[PathWeek]) -> Keeping:
    """A week is kept with the path's active days and at least half of its steps.

    No week asks for more days than the class's own median, so one in which the class as a whole
    was quiet counts for nobody.
    """
    counted, kept = np.zeros_like(run.present), np.zeros_like(run.present)
    for week in weeks:
        column = week.number - 1
        present, active = run.present[:, column], run.active[:, column]
        if not present.any():
            continue
        least_days = min(week.least_days, int(np.median(active[present])))
        taken = run.days[:, column, [ACTIVITY_CLASSES.index(step) for step in week.steps]] > 0
        taken = taken[:, taken[present].mean(axis=0) >= _ON_OFFER]
        counted[:, column] = present & (least_days > 0)
        kept[:, column] = (active >= least_days) & (2 * taken.sum(axis=1) >= taken.shape[1])
    return Keeping(counted, kept & counted)


def is_kept(kept: Numbers, counted: Numbers) -> Flags:
    """A stretch of weeks is kept if at least half of them are."""
    return (counted > 0) & (2 * kept >= counted)


def apply_rule(keeping: Keeping, intervals: Sequence[Stage]) -> Verdict:
    """A learner on track must have kept one interval OR another, and any other learner this one
    AND that. Intervals count as far as they have come. On track is whoever kept at least half
    of their latest weeks."""
    weeks_ago = keeping.counted[:, ::-1].cumsum(axis=1)[:, ::-1]
    lately = keeping.counted & (weeks_ago <= _LATELY)
    on_track = 2 * (keeping.kept & lately).sum(axis=1) >= lately.sum(axis=1)

    weeks = np.zeros((len(on_track), len(intervals), 2), int)
    for place, interval in enumerate(intervals):
        weeks[:, place] = np.column_stack(keeping.weeks_within(interval.first, interval.last))
    kept = is_kept(weeks[..., 0], weeks[..., 1])
    missed = (weeks[..., 1] > 0) & ~kept
    return Verdict(on_track, missed.any(axis=1) & ~(on_track & kept.any(axis=1)), weeks)
