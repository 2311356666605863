"""Moments in a site's own past, at which the next course is known but hidden."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from courselight.analytics.courses.history import History, Places

_SHARES = (0.5, 0.6, 0.7, 0.8, 0.9)  # of all enrolments
_MOST_LEARNERS = 10_000  # over all cuts


@dataclass(frozen=True)
class Cut:
    past: History
    learners: Places
    chosen: Places  # the course that each took next
    folds: Places  # a higher fold never comes earlier in time
    dated: bool = False


def cuts(history: History, random: np.random.Generator) -> list[Cut]:
    """Several dates, oldest first. With too few dates, everyone's last course is hidden."""
    dated = history.timed and history.rows.height
    dates: list[float] = sorted(
        {*np.quantile(history.day, _SHARES, method="lower")} if dated else ()
    )
    found = []
    for fold, (start, end) in enumerate(pairwise([*dates, np.inf])):
        past = history.only(history.day < start, float(start))
        known = past.lengths[history.learner]
        rows = np.flatnonzero((known > 0) & (history.position == known) & (history.day < end))
        rows = random.permutation(rows)[: _MOST_LEARNERS // len(dates)]
        if len(rows):
            folds = np.full(len(rows), fold)
            found.append(Cut(past, history.learner[rows], history.course[rows], folds, dated=True))
    if len(found) >= 3:
        return found
    rows = np.flatnonzero((history.steps_back == 0) & (history.position > 0))
    rows = random.permutation(rows)[:_MOST_LEARNERS]
    past = history.only(~np.isin(np.arange(history.rows.height), rows), history.now)
    folds = np.arange(len(rows)) % len(_SHARES)
    return [Cut(past, history.learner[rows], history.course[rows], folds)] if len(rows) else []
