"""What those who passed did, week by week, and in which order."""

from collections.abc import Sequence

import numpy as np
from scipy import stats

from courselight.analytics.knowledge.behaviour import (
    Behaviour,
    Flags,
    Numbers,
    stacked,
)
from courselight.analytics.knowledge.lesson import Habits, PathWeek
from courselight.records.activity_classes import ACTIVITY_CLASSES
from courselight.records.anonymity import SMALLEST_GROUP

LEVEL = 0.05  # of every test of significance
_TOP_FEATURES = 5


def habits_of(days: Numbers, active: Numbers) -> Habits | None:
    """From one week's rows of a `Behaviour`."""
    if len(active) < SMALLEST_GROUP:
        return None
    shares = zip(ACTIVITY_CLASSES, (days > 0).mean(axis=0), strict=True)
    return Habits(
        shares={feature: round(share, 3) for feature, share in shares if share},
        days=np.median(active),
    )


def path_weeks(runs: Sequence[Behaviour]) -> list[PathWeek]:
    passed, present = stacked(runs, lambda r: r.passed), stacked(runs, lambda r: r.present)
    days, active = stacked(runs, lambda r: r.days), stacked(runs, lambda r: r.active)
    ours, theirs = present & passed[:, None], present & ~passed[:, None]
    leads = _significant_leads(days > 0, ours, theirs)
    weeks = []
    for week in range(present.shape[1]):
        habits, others = (
            habits_of(days[who[:, week], week], active[who[:, week], week])
            for who in (ours, theirs)
        )
        if habits is None:
            continue
        widest = np.argsort(-leads[week], kind="stable")[:_TOP_FEATURES]
        quartile = np.quantile(active[ours[:, week], week], 0.25, method="lower")
        weeks.append(
            PathWeek(
                number=week + 1,
                passed=habits,
                others=others,
                steps=[feature for feature, share in habits.shares.items() if share >= 0.5],
                least_days=max(int(quartile), int(habits.days >= 1)),
                interprets=[ACTIVITY_CLASSES[place] for place in widest if leads[week, place]],
            )
        )
    return weeks


def route_through(runs: Sequence[Behaviour], weeks: Sequence[PathWeek]) -> list[list[str]]:
    """The steps of at least half of `weeks`, in the order in which those who passed took them up
    within a week. Steps stay together unless one clearly tends to come on an earlier day."""
    features = [
        place
        for place, feature in enumerate(ACTIVITY_CLASSES)
        if 2 * sum(feature in week.steps for week in weeks) >= len(weeks)
    ]
    columns = [week.number - 1 for week in weeks]
    theirs = stacked(runs, lambda r: r.present[:, columns] & r.passed[:, None])
    used = stacked(runs, lambda r: r.days[:, columns])[theirs] > 0
    first_day = stacked(runs, lambda r: r.first_day[:, columns])[theirs]

    def lead(one: int, other: int) -> float:
        both = used[:, one] & used[:, other]
        order = np.sign(first_day[both, other] - first_day[both, one])
        return float(order.mean()) if both.any() else 0.0

    route: list[list[int]] = []
    for feature in sorted(features, key=lambda one: -sum(lead(one, other) for other in features)):
        if not route or all(lead(earlier, feature) >= 0.2 for earlier in route[-1]):
            route.append([])
        route[-1].append(feature)
    return [[ACTIVITY_CLASSES[place] for place in sorted(together)] for together in route]


def item_weeks(runs: Sequence[Behaviour]) -> dict[str, int]:
    """By lasting name, the week by which most who passed had opened an item, in the last of
    `runs` in which they did."""
    weeks: dict[str, int] = {}
    for run in runs:
        most = max(SMALLEST_GROUP, int(run.passed.sum()) // 2 + 1)
        theirs = run.first_opened.filter(run.passed[run.first_opened["student"].to_numpy()])
        for name, opened in theirs.sort("week").group_by("name").agg("week").iter_rows():
            if len(opened) >= most:
                weeks[name] = opened[most - 1] + 1
    return weeks


def _significant_leads(used: Flags, ours: Flags, theirs: Flags) -> Numbers:
    """By week and feature class, how much more often we used it. Zero where Fisher's exact test,
    held to a false discovery rate over all of them, leaves that to chance."""
    users, other_users = ((used & who[..., None]).sum(axis=0) for who in (ours, theirs))
    size, other_size = (who.sum(axis=0)[:, None] for who in (ours, theirs))
    tested = (users > 0) & (np.minimum(size, other_size) >= SMALLEST_GROUP)
    chance = stats.hypergeom.sf(users - 1, size + other_size, users + other_users, size)
    significant = np.zeros_like(tested)
    if tested.any():
        significant[tested] = stats.false_discovery_control(chance[tested].clip(0, 1)) < LEVEL
    return np.where(significant, users / size.clip(1) - other_users / other_size.clip(1), 0)
