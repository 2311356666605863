"""Each student's four leanings: from a classifier where one passed, and otherwise from habits."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np

from courselight.analytics.styles.features import Behaviour
from courselight.analytics.styles.habits import read_habits
from courselight.analytics.styles.methods import Floats, Predictor, leaning, train
from courselight.analytics.styles.results import Push, Reading, Verdict
from courselight.analytics.styles.selection import Example, Labelled
from courselight.analytics.styles.shapley import background_of, correlated_groups, explain
from courselight.analytics.styles.vocabulary import DIMENSIONS, FEATURES

Model = Callable[[Floats], Floats]  # from features to leanings


def examples_of(
    course: str, students: Behaviour, scores: Mapping[str, Mapping[str, float]]
) -> list[Example]:
    return [
        Example(course, learner, features, scores[learner])
        for learner, features in zip(students.learners, students.amounts.tolist(), strict=True)
        if learner in scores
    ]


def serving_models(sets: Sequence[Labelled], verdicts: Mapping[str, Verdict]) -> dict[str, Model]:
    """The methods that passed, fitted again on every labelled student."""
    passed = {name: verdict.method for name, verdict in verdicts.items() if verdict.serves}
    models: dict[str, Model] = {}
    for students in sets:
        for method in {passed[name] for name in students.dimensions if name in passed}:
            predict = train(method, students.features, students.labels)
            for pair, name in enumerate(students.dimensions):
                if passed.get(name) == method:
                    models[name] = partial(_leaning, predict, pair)
    return models


def read_course(
    enrolled: Sequence[str], course: Behaviour, models: Mapping[str, Model]
) -> dict[str, Sequence[Reading]]:
    unknown = [Reading(name, "model" if name in models else "habits") for name in DIMENSIONS]
    readings: dict[str, Sequence[Reading]] = dict.fromkeys(enrolled, unknown)
    if course.learners:
        by_dimension = [
            _read_model(course, name, models[name]) if name in models else read_habits(course, name)
            for name in DIMENSIONS
        ]
        readings.update(zip(course.learners, zip(*by_dimension, strict=True), strict=True))
    return readings


def _leaning(predict: Predictor, pair: int, features: Floats) -> Floats:
    return leaning(predict(features, pair))


def _read_model(course: Behaviour, dimension: str, model: Model) -> list[Reading]:
    features = course.amounts
    groups = correlated_groups(features)
    if not groups:
        return [Reading(dimension, "model")] * len(features)
    base, values = explain(model, features, background_of(features), groups)
    names = [tuple(list(FEATURES)[column] for column in group) for group in groups]
    standings = np.column_stack([features[:, group].mean(axis=1) for group in groups])
    return [
        Reading(dimension, "model", output, base, tuple(map(Push, names, own, standing)))
        for output, own, standing in zip(
            model(features).tolist(), values.tolist(), standings.tolist(), strict=True
        )
    ]
