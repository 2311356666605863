import numpy as np
import polars as pl
import pytest
from sklearn.metrics import roc_auc_score

from courselight.analytics.warnings.features import ACTIVE_DAYS
from courselight.analytics.warnings.logistic import chance
from courselight.analytics.warnings.model import load_base_model
from courselight.analytics.warnings.scorecard import errors_by_group, figures_of
from courselight.analytics.warnings.site_history import learn_from, recent_enough, replay
from courselight.analytics.warnings.training import without_sources
from tests.analytics.warnings.simulated import simulate, together

BASE = load_base_model()


@pytest.fixture(scope="module")
def history():
    return replay(together(*(simulate(f"T{n}", learners=100, seed=n) for n in range(3))), BASE)


def failing_by(examples, measure):
    """The same examples, where those lowest in `measure` over the course fail."""
    level = measure.mean().over("course", "learner").fill_null(-2)
    return examples.with_columns(failed=(level < level.quantile(0.3)).cast(pl.Float64))


def test_the_model_serves_where_it_sees_what_active_days_do_not(history):
    examples = failing_by(history, pl.col("mark_standing") - 2 * pl.col("missing_share"))

    candidate = learn_from(BASE, examples)

    assert candidate.scorecard.model.auc > candidate.scorecard.rule.auc
    assert candidate.model.name.startswith("site-")


def test_the_rule_serves_where_it_ranks_better_and_only_with_days_to_count(history):
    examples = failing_by(history, pl.col(ACTIVE_DAYS))
    no_clicks = without_sources(examples, ("clicks", "items", "kinds"))

    candidate = learn_from(BASE, examples)

    assert candidate.scorecard.rule_wins
    assert np.corrcoef(candidate.model.logits(examples), examples[ACTIVE_DAYS])[0, 1] < -0.999
    assert candidate.model.logits(no_clicks) == pytest.approx(BASE.logits(no_clicks))
    assert learn_from(BASE, no_clicks).scorecard.rule is None


def test_a_course_is_scored_without_what_was_learnt_from_it(history):
    examples = failing_by(history, pl.col("mark_standing") - 2 * pl.col("missing_share"))
    harsh = pl.col("course") == "T0"
    examples = examples.with_columns(
        series="course", failed=pl.when(harsh).then(1.0).otherwise("failed")
    )

    candidate = learn_from(BASE, examples)

    assert chance(candidate.held_out[examples["course"] == "T0"]).mean() < 0.6
    assert not candidate.scorecard.calibrated


@pytest.mark.parametrize("options", [{"learners": 12}, {"fail_below": -5}])
def test_too_few_of_either_outcome_teach_nothing(options):
    assert learn_from(BASE, replay(simulate(**options), BASE)) is None


def test_courses_that_trained_the_base_model_are_flagged_as_seen(history):
    examples = failing_by(history, pl.col("mark_standing") - 2 * pl.col("missing_share"))

    candidate = learn_from(BASE, examples, seen=["T0", "T1", "T2"])

    assert candidate.scorecard.seen_by_base == 3
    assert learn_from(BASE, examples).scorecard.seen_by_base == 0


def test_one_course_is_not_enough_for_percentages(history):
    assert not learn_from(BASE, history.filter(course="T0")).scorecard.calibrated


def test_a_large_history_is_cut_to_its_latest_courses():
    sizes = [9000, 8000, 12_000, 7000]

    assert sizes[recent_enough(sizes)] == sizes[1:]
    assert [][recent_enough([])] == []


def twenty_learners():
    """0 to 9 fail. The list of four holds 0, 1, 2 and 10 at first, and then 0, 3, 4 and 5."""
    rows = pl.DataFrame(
        {
            "course": "C",
            "stage": stage,
            "learner": str(n),
            "failed": float(n < 10),
            "weeks_left": left,
        }
        for stage, left in ((0.2, 8.0), (0.6, 4.0))
        for n in range(20)
    )
    risks = np.full(40, 0.25)
    risks[[0, 1, 2, 10, 20, 23, 24, 25]] = 0.75
    return rows, risks


def test_the_scorecards_figures_can_be_worked_out_by_hand():
    rows, risks = twenty_learners()

    figures = figures_of(rows, risks)

    assert figures.auc == pytest.approx(roc_auc_score(rows["failed"], risks))
    assert (figures.precision, figures.caught, figures.weeks_of_warning) == (7 / 8, 0.6, 6)
    assert figures.calibration_error == pytest.approx((abs(6 - 7) + abs(8 - 13)) / 40)


def test_no_error_rate_rests_on_fewer_than_five_people():
    members = {"large": [0, 1, 2, 3, 4, 10, 11], "tiny": [5, 6, 7, 8]}
    groups = pl.DataFrame(
        {"course": "C", "learner": str(n), "attribute": "region", "value": value}
        for value, numbers in members.items()
        for n in numbers
    )

    (large,) = errors_by_group(*twenty_learners(), groups)

    assert (large.value, large.learners, large.missed, large.false_alarms) == (
        "large",
        7,
        0.4,
        None,
    )
