"""A shortlist for each learner, and everything that speaks for each course on it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from courselight.analytics.courses.catalogue import Catalogue
from courselight.analytics.courses.crm_slie import CrmSlie
from courselight.analytics.courses.gru import PlainGru
from courselight.analytics.courses.history import History, Places, Values
from courselight.analytics.courses.links import as_shares, strongest_products

SHORTLIST = 40
_HALF_LIVES = (2, 7, 30, 120, 3650)  # days
_REACH = 5  # steps over which one course counts as following another
_FAINT = 1e-3


@dataclass(frozen=True)
class Networks:
    gru: PlainGru
    crm_slie: CrmSlie


@dataclass(frozen=True)
class Shortlists:
    """A line for each learner."""

    courses: Places
    real: NDArray[np.bool_]  # false where there were too few courses to fill the line
    signals: dict[str, Values]  # named `feature/detail`
    rough: Values  # over the whole catalogue, and negative for what may not be offered


class Signals:
    """What a history says, as of its own `now`."""

    def __init__(
        self,
        catalogue: Catalogue,
        history: History,
        networks: Networks | None,
        offered: NDArray[np.bool_],
    ) -> None:
        self.catalogue, self.history, self.offered = catalogue, history, offered
        self._networks = networks
        everything = np.ones(history.rows.height)
        self.taken = history.by_learner(everything)
        self.popularity = {days: self._shares(history.freshness(days)) for days in _HALF_LIVES}
        self.takers = np.bincount(history.course, minlength=catalogue.size)
        scale = sparse.diags_array(1 / np.sqrt(self.takers + 5.0))
        self.together = strongest_products((scale @ self.taken.T).tocsr())

        def profile(weights: Values) -> sparse.csr_array:
            totals = np.bincount(history.learner, weights)[history.learner]
            return history.by_learner(weights / totals)

        back, follows = history.steps_back, self._following(everything, _REACH)
        last = history.by_learner(1.0 * (back == 0))
        latest, whole = profile(0.6**back * (back < 10)), profile(0.95**back * (back < 30))
        lately = as_shares(self._following(history.freshness(21), _REACH), doubt=2)
        self._links = {
            "history/next": (last, as_shares(self._following(everything, 1), doubt=5)),
            "history/follows": (latest, as_shares(follows, doubt=5)),
            "history/follows lately": (latest, lately),
            "history/precedes": (latest, as_shares(follows.T.tocsr(), doubt=5)),
            "history/together": (whole, self.together),
            "history/together with last": (last, self.together),
            "text/likeness": (latest, catalogue.likeness),
        }
        self._of_courses = self._course_signals()
        self._of_learners = self._learner_signals()

    def shortlists(self, learners: Places, size: int = SHORTLIST) -> Shortlists:
        allowed = np.tile(self.offered, (len(learners), 1))
        allowed[self.taken[learners].nonzero()] = False
        wide = {
            name: (profiles[learners] @ links).toarray()
            for name, (profiles, links) in self._links.items()
        }
        rough = wide["history/follows"] + wide["history/follows lately"]
        rough += 0.1 * (wide["text/likeness"] + wide["history/together"])
        rough += (self.popularity[7] + self.popularity[30]) * (1 if self.history.timed else 0.1)
        if self._networks:
            wide["history/gru"] = self._networks.gru.chances(self.history, learners, allowed)
            rough += 2 * wide["history/gru"]
        rough[~allowed] = -1
        size = min(size, self.catalogue.size)
        courses = np.sort(np.argpartition(rough, -size)[:, -size:])

        narrow = {name: np.take_along_axis(values, courses, 1) for name, values in wide.items()}
        signals = {name: np.log(values + _FAINT) for name, values in narrow.items()}
        if self._networks:
            signals["history/crm-slie"] = self._networks.crm_slie.scores(
                self.history, learners, courses
            )
        signals |= {name: values[courses] for name, values in self._of_courses.items()}
        signals |= self._shared_traits(learners, courses)
        for name, values in self._of_learners.items():
            signals[name] = np.broadcast_to(values[learners, None], courses.shape)
        return Shortlists(courses, np.take_along_axis(allowed, courses, 1), signals, rough)

    def _shares(self, weights: Values) -> Values:
        counts = np.bincount(self.history.course, weights, self.catalogue.size) + 0.1
        return np.asarray(counts / counts.sum(), np.float32)

    def _following(self, weights: Values, reach: int) -> sparse.csr_array:
        course, shape = self.history.course, (self.catalogue.size,) * 2
        links = sparse.csr_array(shape)
        for apart in range(1, reach + 1):
            earlier, later = self.history.pairs(apart)
            strength = weights[later] * 0.6 ** (apart - 1)
            links += sparse.csr_array((strength, (course[earlier], course[later])), shape)
        return links

    def _course_signals(self) -> dict[str, Values]:
        history, traits = self.history, self.catalogue.traits
        shares = {f"popularity/{days}": share for days, share in self.popularity.items()}
        shares["popularity/returning"] = self._shares(
            history.freshness(14) * (history.position > 0)
        )
        signals = {name: np.log(share) for name, share in shares.items()}
        signals["popularity/trend"] = signals["popularity/7"] - signals["popularity/120"]
        wait = self.catalogue.days_to_start(history.now)
        return signals | {
            "dates/new": 1.0 * (self.takers == 0),
            "dates/near start": np.exp(-np.abs(wait) / 30),
            "dates/upcoming": np.exp(-np.abs(wait) / 120) * (wait > 0),
            "length/band": 1.0 * traits["length"],
            "rating/band": 1.0 * traits["rating"],
        }

    def _learner_signals(self) -> dict[str, Values]:
        history = self.history
        last = np.where(history.lengths > 0, history.ends, 0)
        away = np.append(np.inf, history.now - history.day)[last]
        habits = np.vstack([[0, 0], history.habits])[last]
        return {
            "history/length": np.log1p(history.lengths),
            "history/present": 0.5 ** (away / 30),
            "study_time/band": 1.0 * habits[:, 0],
            "study_habits/weekends": 1.0 * habits[:, 1],
        }

    def _shared_traits(self, learners: Places, courses: Places) -> dict[str, Values]:
        latest, signals = self.history.latest(learners, 10), {}
        for name in ("category", "difficulty", "instructor", "length"):
            codes = self.catalogue.traits[name]
            theirs = np.where((latest >= 0) & (codes[latest] > 0), codes[latest], -1)
            same = codes[courses][:, :, None] == theirs[:, None]
            signals[f"{name}/share"] = same.sum(2) / (1 + (latest >= 0).sum(1, keepdims=True))
            signals[f"{name}/as last"] = 1.0 * same[:, :, 0]
        return signals
