"""How well labels were predicted, and whether shuffled labels would have done as well."""

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rankdata
from sklearn.metrics import f1_score, precision_recall_fscore_support

from courselight.analytics.styles.methods import Floats, Labels
from courselight.analytics.styles.results import LabelScore, Scores

_SHUFFLES = 3999


def score(truth: Labels, guess: Labels) -> Scores:
    precision, recall, f1, _ = precision_recall_fscore_support(truth, guess, zero_division=0)
    return Scores(
        hamming_loss=float((truth != guess).mean()),
        micro_f1=f1_score(truth, guess, average="micro", zero_division=0),
        macro_f1=f1.mean(),
        labels=[
            LabelScore(precision=p, recall=r, f1=f)
            for p, r, f in zip(precision, recall, f1, strict=True)
        ],
    )


def auc_within(courses: NDArray[np.intp], truth: Labels, predicted: Floats) -> float:
    """Over pairs of classmates only: a model gets nothing for telling courses apart."""
    classes = _classes(courses, truth, predicted)
    pairs = sum(int(label.sum()) * int((~label).sum()) for label, _ in classes)
    return 0.5 + sum(float(ranks @ label) for label, ranks in classes) / max(pairs, 1)


def chance_if_shuffled(courses: NDArray[np.intp], truth: Labels, predicted: Floats) -> float:
    """The p-value of `auc_within`. It is exact only if the model saw none of these labels."""
    random = np.random.default_rng(0)
    observed, shuffled = 0.0, np.zeros(_SHUFFLES)
    for label, ranks in _classes(courses, truth, predicted):
        observed += float(ranks @ label)
        shuffled += random.permuted(np.tile(label, (_SHUFFLES, 1)), axis=1) @ ranks
    return (1 + int((shuffled >= observed).sum())) / (1 + _SHUFFLES)


def _classes(
    courses: NDArray[np.intp], truth: Labels, predicted: Floats
) -> list[tuple[Labels, Floats]]:
    """Each course's labels, and the centred ranks of its predictions."""
    members = (courses == course for course in np.unique(courses))
    return [(truth[rows], rankdata(predicted[rows]) - (rows.sum() + 1) / 2) for rows in members]
