"""Finding, for each suggestion, the strongest thing that is true of it."""

import numpy as np
from scipy import sparse

from courselight.analytics.courses.history import Places
from courselight.analytics.courses.reasons import Reason
from courselight.analytics.courses.signals import Signals
from courselight.records.anonymity import SMALLEST_GROUP

_OFTEN = 0.1  # the share of a course's students
_ALIKE = 0.25
_LOOKED_BACK = 8
_RELATED = 4  # of each kind
_LATELY = 30  # days


class Grounds:
    def __init__(self, signals: Signals) -> None:
        history, catalogue = signals.history, signals.catalogue
        self._history, self._category = history, catalogue.traits["category"]
        after = sparse.csr_array((catalogue.size,) * 2)
        for apart in range(1, _LOOKED_BACK + 1):
            earlier, later = history.pairs(apart)
            counted = (history.day[later] > history.day[earlier]) | (not history.timed)
            pairs = (history.course[earlier], history.course[later])
            after += sparse.csr_array((1.0 * counted, pairs), after.shape)
        self.links = {
            Reason.FOLLOWS: _frequent(after, signals.takers),
            Reason.TOGETHER: _frequent(signals.taken.T @ signals.taken, signals.takers),
            Reason.ALIKE: catalogue.likeness * (catalogue.likeness >= _ALIKE),
        }
        recent = history.timed & (history.day >= history.now - _LATELY)
        lately = np.bincount(history.course[recent], minlength=catalogue.size)
        self.general = np.select(
            [_leading(lately), _leading(signals.takers)],
            [Reason.POPULAR_NOW.value, Reason.POPULAR.value],
            Reason.AVAILABLE.value,
        )

    def related(self, course: int, among: np.ndarray) -> list[tuple[int, Reason]]:
        found: dict[int, Reason] = {}
        for reason, links in self.links.items():
            row = slice(links.indptr[course], links.indptr[course + 1])
            others = links.indices[row][np.argsort(-links.data[row], kind="stable")]
            for other in others[among[others]][:_RELATED]:
                found.setdefault(int(other), reason)
        return list(found.items())[: 2 * _RELATED]

    def of(self, learners: Places, courses: Places) -> tuple[np.ndarray, Places]:
        """For each pair, a reason and the learner's course that it rests on, or -1."""
        latest = self._history.latest(learners, _LOOKED_BACK)
        reasons, sources = self.general[courses], np.full(len(courses), -1)
        waiting = np.arange(len(courses))
        for reason in (*self.links, Reason.CATEGORY):
            if not len(waiting):
                break
            theirs = latest[waiting]
            offered = np.broadcast_to(courses[waiting, None], theirs.shape)
            if reason is Reason.CATEGORY:
                category = self._category[offered]
                strength = (self._category[theirs] == category) & (category > 0)
            else:
                strength = self.links[reason][theirs.ravel(), offered.ravel()].reshape(theirs.shape)
            strength = strength * (theirs >= 0) * 0.8 ** np.arange(_LOOKED_BACK)
            found = strength.max(1) > 0
            reasons[waiting[found]] = reason.value
            sources[waiting[found]] = theirs[found, strength[found].argmax(1)]
            waiting = waiting[~found]
        return reasons, sources


def _frequent(counts: sparse.csr_array, takers: Places) -> sparse.csr_array:
    pairs = counts.tocoo()
    shares = pairs.data / takers[pairs.row]
    kept = (pairs.data >= SMALLEST_GROUP) & (shares >= _OFTEN) & (pairs.row != pairs.col)
    return sparse.csr_array((shares[kept], (pairs.row[kept], pairs.col[kept])), counts.shape)


def _leading(counts: Places) -> np.ndarray:
    return np.asarray(counts >= max(SMALLEST_GROUP, np.quantile(counts, 0.8)))
