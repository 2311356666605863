from datetime import UTC, datetime

import numpy as np
import polars as pl
import pytest
import torch

from courselight.analytics.courses.catalogue import Catalogue
from courselight.analytics.courses.crm_slie import CrmSlie, Design
from courselight.analytics.courses.cuts import cuts
from courselight.analytics.courses.history import History
from courselight.analytics.courses.replay import stacked
from courselight.analytics.courses.report import Serving
from courselight.analytics.courses.suggestions import suggest
from courselight.analytics.courses.training import train
from courselight.analytics.courses.variety import interests_in, varied
from courselight.demo.enrolling import simulate_enrolments

RUNS = pl.DataFrame({"course": f"c{n:02}", "category": f"field {n // 12}"} for n in range(60))
ENROLMENTS = simulate_enrolments(RUNS["course"], 5, 700, datetime(2026, 9, 1, tzinfo=UTC), seed=3)


def trained(enrolments, runs=RUNS):
    catalogue = Catalogue(runs)
    return train(catalogue, History.of(enrolments, catalogue, None), lambda share: None)


def suggested(recommender):
    return suggest(recommender, 10, lambda share: None)


@pytest.fixture(scope="module")
def recommender():
    return trained(ENROLMENTS)


def test_the_blend_serves_where_it_beats_popularity_on_later_enrolments(recommender):
    report = recommender.report

    assert report.serving is Serving.BLEND
    assert report.blend.recall_at_5 > report.popularity.recall_at_5
    assert report.importance["history"] > 0 == report.importance["instructor"]


def test_the_same_history_gives_the_same_suggestions(recommender):
    assert suggested(trained(ENROLMENTS)).equals(suggested(recommender))


def test_shap_values_add_up_to_a_courses_lead_on_its_shortlist(recommender):
    lists = recommender.signals.shortlists(np.arange(20))
    scores = recommender.blend.scores(stacked(lists), lists.real)

    values = recommender.blend.shap_values(stacked(lists))

    assert values.sum(2) == pytest.approx(scores - scores.mean(1, keepdims=True), abs=1e-3)


def test_no_cut_shows_the_course_that_it_asks_for_or_anything_later():
    moments = cuts(History.of(ENROLMENTS, Catalogue(RUNS), None), np.random.default_rng(0))

    assert len(moments) == 5
    for cut in moments:
        known = set(zip(cut.past.learner, cut.past.course, strict=True))
        assert known.isdisjoint(zip(cut.learners, cut.chosen, strict=True))
        assert cut.past.day.max() < cut.past.now


def test_a_course_that_nobody_has_taken_is_found_by_its_title():
    titles = ["Organic chemistry", "Medieval poetry", "Tax law", "Advanced organic chemistry"]
    runs = pl.DataFrame({"course": list("abcd"), "title": titles})

    rows = suggested(trained(pl.DataFrame({"course": ["a"], "learner": ["ana"]}), runs))

    assert rows.row(0) == ("ana", 1, "d", None, "alike", "a")


def test_crm_slie_tells_the_order_of_a_history():
    paths = [("c00", "c01", "c02"), ("c01", "c00", "c03")] * 100
    rows = [{"course": one, "learner": str(n)} for n, path in enumerate(paths) for one in path]
    catalogue = Catalogue(RUNS)
    history = History.of(pl.DataFrame(rows), catalogue, None)
    torch.manual_seed(0)
    network = CrmSlie(catalogue, Design())

    network.learn(history, 40, 1, np.random.default_rng(0))

    past = history.only(history.steps_back > 0, history.now)
    scores = network.scores(past, np.arange(2), np.array([[2, 3], [2, 3]]))
    assert scores.argmax(1).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("taken", "first"), [("ab", [0, 1, 5]), ("aaab", [0, 1, 2]), ("bc", [0, 3, 5]), ("", [0, 1, 2])]
)
def test_a_scattered_history_gets_two_of_its_interests(taken, first):
    assert varied(list("aaacab"), interests_in(list(taken)), 3)[:3] == first
