"""Learning a recommender from a site's own enrolments."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch

from courselight.analytics.courses.blend import POPULARITY, STARTING_WEIGHTS, Blend, Choices
from courselight.analytics.courses.catalogue import Catalogue
from courselight.analytics.courses.crm_slie import CrmSlie, Design
from courselight.analytics.courses.cuts import Cut, cuts
from courselight.analytics.courses.grounds import Grounds
from courselight.analytics.courses.gru import PlainGru
from courselight.analytics.courses.history import History
from courselight.analytics.courses.replay import Replay, importance, replay
from courselight.analytics.courses.report import Report, Serving
from courselight.analytics.courses.signals import Networks, Signals

Progress = Callable[[float], object]

_FEWEST_CHOICES = 150  # to fit weights and test them
_FEWEST_IN_FOLD = 10
_FEWEST_FOR_NETWORKS = 1000  # enrolments that follow another
_GRU_EPOCHS, _CRM_SLIE_EPOCHS = 12, 3
_MOST_TREES = 150


@dataclass(frozen=True)
class Recommender:
    signals: Signals
    blend: Blend
    report: Report

    @cached_property
    def grounds(self) -> Grounds:
        return Grounds(self.signals)


def train(catalogue: Catalogue, history: History, progress: Progress) -> Recommender:
    """The same history always gives the same recommender. The catalogue must not be empty."""
    torch.set_num_threads(1)  # the matrices are too small to gain from more
    with torch.random.fork_rng():
        torch.manual_seed(0)
        return _train(catalogue, history, progress)


def _train(catalogue: Catalogue, history: History, progress: Progress) -> Recommender:
    random = np.random.default_rng(0)
    running = catalogue.running(history.now)
    offered = catalogue.mask(running.filter("offered"))
    moments = cuts(history, random)
    networks, replays = None, []
    if sum(len(cut.learners) for cut in moments) >= _FEWEST_CHOICES:
        if (moments[0].past.position > 0).sum() >= _FEWEST_FOR_NETWORKS:
            networks = Networks(PlainGru(catalogue), CrmSlie(catalogue, Design()))
        # The networks move forward through time, so none has seen what it is asked to predict.
        for done, cut in enumerate(moments):
            progress(done / (len(moments) + 1))
            _teach(networks, cut.past, 1 / 6 if done else 1, random)
            replays.append(replay(_signals_at(catalogue, cut, networks), cut))
        progress(len(moments) / (len(moments) + 1))
        _teach(networks, history, 1 / 3, random)
    signals = Signals(catalogue, history, networks, offered)
    if replays and (tested := _tested_blend(replays)):
        return Recommender(signals, *tested)
    names = list(signals.shortlists(np.arange(0)).signals)
    return Recommender(signals, Blend.fixed(names, STARTING_WEIGHTS), Report())


def _teach(
    networks: Networks | None, history: History, effort: float, random: np.random.Generator
) -> None:
    if networks:
        networks.gru.learn(history, _GRU_EPOCHS, effort, random)
        networks.crm_slie.learn(history, _CRM_SLIE_EPOCHS, effort, random)


def _signals_at(catalogue: Catalogue, cut: Cut, networks: Networks | None) -> Signals:
    """What was hidden or closed back then is unknown. With no date, so is what had ended."""
    runs = catalogue.running(cut.past.now) if cut.dated else catalogue.runs
    return Signals(catalogue, cut.past, networks, catalogue.mask(runs))


def _tested_blend(replays: list[Replay]) -> tuple[Blend, Report] | None:
    """The last fold tests, the one before it stops the trees, and then all folds teach."""
    every = Choices.joined([one.choices for one in replays])
    every = every.where(every.taken.sum(1) > 0)
    folds, sizes = np.unique(every.folds, return_counts=True)
    last = replays[-1]
    if len(folds) < 3 or sizes[-1] < _FEWEST_IN_FOLD or folds[-1] not in last.choices.folds:
        return None
    trial = Blend.weighted(every.where(every.folds < folds[-1])).with_trees(
        every.where(every.folds < folds[-2]), _MOST_TREES, every.where(every.folds == folds[-2])
    )
    tested = last.choices.folds == folds[-1]
    figures, ranks = last.blend_figures(trial, tested)
    popular, popular_ranks = last.popular_figures(tested)
    if np.mean(1 / np.log2(ranks + 2)) > np.mean(1 / np.log2(popular_ranks + 2)):
        rounds = trial.trees.best_iteration if trial.trees else 0
        serving, blend = Serving.BLEND, Blend.weighted(every).with_trees(every, rounds)
    else:
        serving, blend = Serving.POPULARITY, Blend.fixed(every.names, {POPULARITY: 1})
    shap = importance(blend, every.where(every.folds == folds[-1]))
    return blend, Report(serving, int(tested.sum()), figures, popular, shap)
