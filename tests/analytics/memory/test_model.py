import numpy as np
import pytest

from courselight.analytics.memory.fitting import examples, fit
from courselight.analytics.memory.learning import CHANGES, after_answer
from courselight.analytics.memory.prediction import DEFAULT_WEIGHTS, forecast
from courselight.analytics.memory.replay import Log, replay
from courselight.analytics.memory.state import Outcome, State


def random_log(length, seed=0):
    """With staff, rows that were only studied, and gaps from seconds to days."""
    random = np.random.default_rng(seed)
    learner, question = random.integers(8, size=length), random.integers(20, size=length)
    day = np.cumsum(random.choice([0.0002, 0.01, 0.2], length))
    right, asked = random.random(length) < 0.6, random.random(length) < 0.9
    return Log(learner, question, question % 3, day, right & asked, ~right & asked, learner > 0)


def test_a_replay_gives_the_state_that_answering_one_by_one_does():
    log, kept, live = random_log(400), {}, []
    for row in range(400):
        keys = [(part, log.owners(part)[row]) for part in ("card", *CHANGES)]
        before = State(*map(kept.get, keys, State()))
        outcome = Outcome(*(column[row].item() for column in log.outcome))
        kept.update(zip(keys, after_answer(before, outcome), strict=True))
        live.append(np.concatenate(before))

    assert pytest.approx(np.array(live)) == np.concatenate(replay(log)).T


def test_recall_falls_with_time_even_where_the_log_says_that_it_rises():
    log = random_log(5000)
    long_gap = log.day - replay(log).card.day > 8
    log = log._replace(right=long_gap, wrong=~long_gap)
    before = replay(log)
    weights = fit(examples(log, before)).weights
    after = forecast(after_answer(before, log.outcome), weights)

    recall = np.array([after.at(log.day + days) for days in (0.05, 0.5, 1, 7, 30, 1000)])
    assert np.all(np.diff(recall, axis=0) < 0)


def test_no_gap_under_an_hour_tells_anything():
    log = random_log(200)
    after = forecast(after_answer(replay(log), log.outcome), DEFAULT_WEIGHTS)

    assert np.array_equal(after.at(log.day + 1 / 86_400), after.at(log.day + 59 / 1440))


def test_fitted_weights_serve_only_if_they_win_on_later_answers():
    log = random_log(1000)
    known = examples(log, replay(log))
    turned = np.arange(1000) >= 800

    assert fit(known._replace(right=np.zeros(1000))).weights
    assert fit(known._replace(right=1.0 * turned)).weights is None
