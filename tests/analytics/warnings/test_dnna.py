import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from courselight.analytics.warnings.dnna import tracking, week_graph
from courselight.analytics.warnings.dnna.network import Dnna
from courselight.analytics.warnings.sequences import CHANNELS, WEEKS, as_array, weekly_sequences
from courselight.analytics.warnings.snapshot import take_snapshot
from tests.analytics.warnings.simulated import day, simulate, with_learner

NAMES = [channel.name for channel in CHANNELS]
QUIZ = NAMES.index("quiz")


def learners(seed, count=2000):
    """Noise, in which only the last three weeks' quizzes decide who fails."""
    sequences = np.random.default_rng(seed).normal(size=(count, len(NAMES), WEEKS)).astype("f4")
    return sequences, (sequences[:, QUIZ, :3].sum(axis=1) < 0).astype(float)


UNSEEN, FAILED = learners(1, 300)


@pytest.fixture(scope="module")
def network():
    return Dnna.fit(*learners(0))


def maps_of(*weeks):
    """One learner's heat map, in which the features given for each week weigh alike."""
    return np.array([[[name in week for week in weeks] for name in NAMES]], dtype=float)


def test_it_learns_from_sequences_and_survives_storage(network):
    assert roc_auc_score(FAILED, network.logits(UNSEEN)) > 0.9
    assert np.array_equal(
        Dnna.from_bytes(network.to_bytes()).logits(UNSEEN), network.logits(UNSEEN)
    )


def test_concept_contributions_and_the_residual_sum_to_the_logit(network):
    parts = network.decompose(UNSEEN)

    total = parts.concepts.sum(axis=1) + parts.residual + parts.baseline
    assert total == pytest.approx(network.logits(UNSEEN), abs=1e-9)
    assert 0 < parts.residual.std() < parts.concepts.sum(axis=1).std()


def test_heat_maps_spread_each_contribution_over_the_weeks(network):
    by_week = network.heat_maps(UNSEEN)

    assert by_week.sum(axis=2) == pytest.approx(network.decompose(UNSEEN).concepts, abs=1e-9)


def test_the_feature_and_weeks_that_decide_come_first(network):
    top = tracking.top_features(network.heat_maps(UNSEEN))

    assert (len(top), next(iter(top))) == (5, "quiz")
    assert np.argmax(top["quiz"]) < 3


def test_scoring_again_holds_up_only_with_the_feature_that_decides(network):
    right = tracking.reliability(network, UNSEEN, ["quiz"], FAILED)
    wrong = tracking.reliability(network, UNSEEN, ["download"], FAILED)

    assert right.top_features.f1 > right.all_features.f1 - 0.1
    assert right.agreement > 0.8 > 0.65 > wrong.agreement
    assert right.score_change < wrong.score_change
    assert tracking.reliability(network, UNSEEN, ["quiz"]).all_features.f1 is None


def test_features_interpret_their_weeks_and_stand_beside_each_other():
    weeks = week_graph.features_of_weeks(maps_of({"quiz", "marks"}, {"quiz"}, {"upload"}))

    assert set(week_graph.edges(weeks)) == {
        ("quiz", "interprets", 0),
        ("marks", "interprets", 0),
        ("quiz", "interprets", 1),
        ("upload", "interprets", 2),
        ("quiz", "juxtaposed", "marks"),
    }
    assert week_graph.similarity(weeks).tolist() == [[1, 0.5, 0], [0.5, 1, 0], [0, 0, 1]]


def test_a_feature_of_every_week_tells_none_apart():
    weights = week_graph.tf_idf(maps_of({"clicks", "quiz", "marks"}, {"clicks"}, {"clicks"}))

    assert week_graph.discriminant_features(weights)[0] == ["quiz", "marks"]


def test_a_learner_unlike_the_class_is_less_credible():
    usual, odd = maps_of({"quiz"}, {"marks"}), maps_of({"marks"}, {"upload"})

    *others, last = week_graph.credibility(week_graph.tf_idf(np.concatenate([usual] * 9 + [odd])))

    assert min(others) > 0.8 > 0.2 > last


def test_sequences_run_back_from_today_and_skip_weeks_before_joining():
    course = with_learner(simulate(), "x-gone", active_on=range(35))
    course = with_learner(course, "y-late", active_on=range(35, 49), enrolled_at=day(35))

    *_, gone, late = as_array(weekly_sequences(take_snapshot(course, {"C": day(49)})))

    days = NAMES.index("active_days")
    assert np.sign(gone[days, :8]).tolist() == [-1, -1, 1, 1, 1, 1, 1, 0]
    assert np.sign(late[days, :8]).tolist() == [1, 1, 0, 0, 0, 0, 0, 0]
    assert gone[NAMES.index("resource"), 2] > 0 > gone[QUIZ, 2]
