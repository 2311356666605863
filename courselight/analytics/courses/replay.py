"""Shortlists as they would have been at a cut, and figures from them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from courselight.analytics.courses.blend import Blend, Choices
from courselight.analytics.courses.cuts import Cut
from courselight.analytics.courses.history import Places, Values
from courselight.analytics.courses.report import Figures
from courselight.analytics.courses.signals import Shortlists, Signals

_CELLS = 2_000_000  # learners times courses in one batch
_UNRANKED = 10**9  # for a course that was taken though it was not on offer


def batches(learners: int, courses: int) -> Iterator[slice]:
    step = max(1, min(2048, _CELLS // courses))
    return (slice(start, start + step) for start in range(0, learners, step))


def stacked(shortlists: Shortlists) -> Values:
    return np.stack(list(shortlists.signals.values()), axis=-1, dtype=np.float32)


@dataclass(frozen=True)
class Replay:
    on_offer: int
    choices: Choices
    courses: Places  # the shortlists
    open_to: Places  # how many courses each learner could be offered
    rough_ranks: Places  # of the course taken, which stands where the shortlist missed it
    popular_ranks: Places
    popular_tops: Places  # each learner's ten most popular courses, filled up with -1

    def blend_figures(self, blend: Blend, tested: np.ndarray) -> tuple[Figures, Places]:
        choices = self.choices.where(tested)
        missed = np.maximum(self.rough_ranks[tested], choices.real.sum(1))
        ranks = np.where(choices.taken.any(1), blend.ranks(choices), missed)
        order = np.argsort(-blend.scores(choices.signals, choices.real))[:, :10]
        tops = np.take_along_axis(np.where(choices.real, self.courses[tested], -1), order, 1)
        return self._figures(ranks, tops, tested), ranks

    def popular_figures(self, tested: np.ndarray) -> tuple[Figures, Places]:
        ranks = self.popular_ranks[tested]
        return self._figures(ranks, self.popular_tops[tested], tested), ranks

    def _figures(self, ranks: Places, tops: Places, tested: np.ndarray) -> Figures:
        others = np.maximum(self.open_to[tested] - 1, 1)
        return Figures(
            recall_at_5=float(np.mean(ranks < 5)),
            recall_at_10=float(np.mean(ranks < 10)),
            auc=float(np.mean(1 - np.minimum(ranks / others, 1))),
            coverage=len(np.unique(tops[tops >= 0])) / max(self.on_offer, 1),
        )


def replay(signals: Signals, cut: Cut) -> Replay:
    by_popularity = np.argsort(-signals.popularity[30], kind="stable")
    popular_place = np.argsort(by_popularity)
    parts = []
    for batch in batches(len(cut.learners), signals.catalogue.size):
        lists, chosen = signals.shortlists(cut.learners[batch]), cut.chosen[batch, None]
        allowed, own = lists.rough >= 0, np.take_along_axis(lists.rough, chosen, 1)
        places = np.where(allowed, popular_place, len(popular_place))
        first = min(10, len(popular_place))
        parts.append(
            (
                stacked(lists),
                lists.real,
                (lists.courses == chosen) & lists.real,
                lists.courses,
                allowed.sum(1),
                np.where(own[:, 0] < 0, _UNRANKED, (lists.rough > own).sum(1)),
                np.where(own[:, 0] < 0, _UNRANKED, (places < popular_place[chosen]).sum(1)),
                np.append(by_popularity, -1)[np.partition(places, first - 1)[:, :first]],
            )
        )
    values, real, taken, *rest = map(np.concatenate, zip(*parts, strict=True))
    choices = Choices(list(lists.signals), values, real, taken, cut.folds)
    return Replay(int(signals.offered.sum()), choices, *rest)


def importance(blend: Blend, choices: Choices) -> dict[str, float]:
    """The mean absolute SHAP value of each feature, largest first."""
    values = blend.shap_values(choices.signals[:200])[choices.real[:200]]
    features = np.array([name.partition("/")[0] for name in blend.names])
    sizes = {
        str(name): float(np.abs(values[:, features == name].sum(1)).mean())
        for name in np.unique(features)
    }
    return dict(sorted(sizes.items(), key=lambda item: -item[1]))
