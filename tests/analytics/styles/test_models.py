from itertools import permutations

import numpy as np
import pytest

from courselight.analytics.styles import methods
from courselight.analytics.styles.scoring import auc_within, chance_if_shuffled
from courselight.analytics.styles.selection import (
    Example,
    candidates,
    labelled_sets,
    select,
    survey,
)
from courselight.analytics.styles.shapley import background_of, correlated_groups, explain

FEATURES = np.random.default_rng(0).random((120, 4))
NOISE = np.random.default_rng(1).random(120)


def sets_of(features, courses=("A",) * 120, **sides):
    return labelled_sets(
        [
            Example(course, str(row), own, {name: 7 if s[row] else -7 for name, s in sides.items()})
            for row, (course, own) in enumerate(zip(courses, features, strict=True))
        ]
    )


@pytest.mark.parametrize("method", methods.METHODS)
def test_attributions_sum_to_each_methods_output(method):
    features = FEATURES.copy()
    features[:, 3] = np.nan
    labels = np.column_stack([features[:, 0] > 0.5, NOISE > 0.5, features[:, 1] > 0.9, NOISE < 0.3])
    predict = methods.train(method, features, labels)

    def output(rows):
        return methods.leaning(predict(rows, 1))

    groups = correlated_groups(features)
    base, values = explain(output, features[:20], background_of(features), groups)
    assert groups == [[0], [1], [2]]
    assert np.ptp(output(features)) > 0
    assert base + values.sum(axis=1) == pytest.approx(output(features[:20]), abs=1e-9)


def test_attributions_are_the_shapley_values_of_their_definition():
    def output(rows):
        return rows[:, 0] * rows[:, 1] + np.sin(3 * rows[:, 2]) * rows[:, 3]

    background, exact = background_of(FEATURES), np.zeros(4)
    for order in permutations(range(4)):
        rows = background.copy()
        for column in order:
            before = output(rows).mean()
            rows[:, column] = FEATURES[0, column]
            exact[column] += (output(rows).mean() - before) / 24
    assert explain(output, FEATURES[:1], background, [[0], [1], [2], [3]])[1][0] == pytest.approx(
        exact
    )


def test_correlated_features_are_explained_together():
    assert correlated_groups(np.column_stack([FEATURES, FEATURES[:, 1] ** 3])) == [
        [0],
        [1, 4],
        [2],
        [3],
    ]


def test_opposite_poles_are_never_both_asserted():
    assert methods.asserted(np.array([[0.9, 0.8, 0.7, 0.7]])).tolist() == [
        [True, False, False, False]
    ]


def test_a_planted_signal_serves_and_rare_random_labels_do_not():
    sets = sets_of(FEATURES, active_reflective=FEATURES[:, 0] > 0.5, visual_verbal=NOISE < 0.15)
    planted, random = select(sets).values()
    assert (planted.serves, random.serves) == (True, False)
    assert planted.scores.hamming_loss < planted.majority.hamming_loss / 2


def test_telling_courses_apart_is_no_find():
    second = np.arange(120) % 2
    sides = np.where(second, NOISE < 0.9, NOISE < 0.1)
    sets = sets_of(FEATURES + second[:, None], map(str, second), visual_verbal=sides)
    assert auc_within(second * 0, sides, second) > 0.8
    assert not select(sets)["visual_verbal"].serves


def test_labels_that_are_all_alike_are_no_find():
    assert not select(sets_of(FEATURES, visual_verbal=NOISE < 2))["visual_verbal"].serves


def test_p_values_are_even_when_there_is_nothing_to_find():
    random, courses = np.random.default_rng(0), np.arange(30) % 2
    chances = [
        chance_if_shuffled(courses, random.random(30) < 0.4, random.random(30)) for _ in range(200)
    ]
    assert np.quantile(chances, [0.1, 0.5]) == pytest.approx([0.1, 0.5], abs=0.08)


def test_a_student_in_two_courses_is_one_example():
    examples = [Example(c, str(n), [n], {"visual_verbal": 1}) for c in "AB" for n in range(40)]
    assert len(labelled_sets(examples)[0].labels) == 40


@pytest.mark.parametrize("together", [True, False])
def test_chains_and_powersets_are_tried_where_labels_go_together(together):
    other = NOISE > 0.4 if together else FEATURES[:, 0] > 0.5
    (students,) = sets_of(FEATURES, active_reflective=NOISE > 0.5, visual_verbal=other)
    assert ({methods.CHAIN, methods.POWERSET} <= set(candidates(survey(students)))) == together
