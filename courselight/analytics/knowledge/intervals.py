"""The key warning intervals: the weeks in which those who passed and the others differed most."""

from collections.abc import Sequence
from math import ceil

from scipy import stats

from courselight.analytics.knowledge.behaviour import Flags
from courselight.analytics.knowledge.critical_path import LEVEL
from courselight.analytics.knowledge.rule import Keeping
from courselight.records.anonymity import SMALLEST_GROUP

Interval = tuple[int, int]  # the first and the last week


def key_intervals(keeping: Keeping, passed: Flags, weeks: Sequence[int]) -> list[Interval]:
    """Up to two, each a fifth of `weeks` long, where the difference is more than chance.

    The groups drift apart as a course goes on, so the widest gaps all come too late to act on.
    One interval is therefore sought in the first third, and none holds the last week.
    """
    span = max(1, round(len(weeks) / 5))
    usable = weeks[:-1] or weeks
    windows = list(zip(usable, usable[span - 1 :], strict=False))
    gaps = {}
    for window in windows:
        kept, counted = keeping.weeks_within(*window)
        ours, theirs = (
            kept[who & (counted > 0)] / counted[who & (counted > 0)] for who in (passed, ~passed)
        )
        if min(len(ours), len(theirs)) >= SMALLEST_GROUP and ours.mean() > theirs.mean():
            test = stats.mannwhitneyu(ours, theirs, alternative="greater", method="asymptotic")
            if test.pvalue < LEVEL / len(windows):
                gaps[window] = ours.mean() - theirs.mean()

    def widest(among: list[Interval]) -> list[Interval]:
        return [max(among, key=gaps.__getitem__)] if among else []

    first_third = weeks[ceil(len(weeks) / 3) - 1]
    early = widest([window for window in gaps if window[1] <= first_third])
    taken_until = early[0][1] if early else 0
    return early + widest([window for window in gaps if window[0] > taken_until])
