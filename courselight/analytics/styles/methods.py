"""The multi-label methods. Each takes features and labels, and returns a predictor.

Labels come in pairs of opposite poles. A predictor gives the two chances of one pair.
"""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.base import clone
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, Perceptron, SGDClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import LinearSVC

Floats = NDArray[np.float64]
Labels = NDArray[np.bool_]
Predictor = Callable[[Floats, int], Floats]
Method = Callable[[Floats, Labels], Predictor]

CHAIN, POWERSET, NETWORK = "Classifier chain", "Label powerset", "Network"


def _as_counts(features: Floats) -> Floats:
    """The paper's features reach 20 and ours 1. Naive Bayes and the network depend on the scale."""
    return features * 20


_LOGISTIC = LogisticRegression(C=10, max_iter=300)
_ESTIMATORS = {
    "Logistic regression": _LOGISTIC,
    "Linear SVC": LinearSVC(random_state=0),
    "Multinomial naive Bayes": make_pipeline(FunctionTransformer(_as_counts), MultinomialNB()),
    "SGD": SGDClassifier(random_state=0),
    "Perceptron": Perceptron(random_state=0),
    # What scikit-learn offers in place of PassiveAggressiveClassifier.
    "Passive-aggressive": SGDClassifier(penalty=None, learning_rate="pa1", eta0=1, random_state=0),
    "Gradient boosting": GradientBoostingClassifier(random_state=0),
}
_RARE = 0.25


def poles(pair: int) -> slice:
    return slice(2 * pair, 2 * pair + 2)


def train(method: str, features: Floats, labels: Labels) -> Predictor:
    """Imputes and resamples here, so that neither can reach the rows that a model is scored on."""
    rows = _oversampled(labels)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # the comparison judges the result
        predict = METHODS[method](_imputed(features)[rows], labels[rows])
    return lambda unseen, pair: predict(_imputed(unseen), pair)


def asserted(chances: Floats) -> Labels:
    """The labels to assert: of two opposite poles, the likelier one at most."""
    opposite = chances[:, np.arange(chances.shape[1]) ^ 1]
    return (chances > 0.5) & (chances > opposite)


def leaning(chances: Floats) -> Floats:
    return chances[:, 1] - chances[:, 0]


def _imputed(features: Floats) -> Floats:
    missing = np.isnan(features)
    return np.where(missing, 0.5, features) if missing.any() else features  # the class's middle


def _oversampled(labels: Labels) -> NDArray[np.intp]:
    """Every row, and random repeats of those that carry a rare label."""
    random, wanted = np.random.default_rng(0), int(_RARE * len(labels))
    carriers = (np.flatnonzero(label) for label in labels.T)
    repeats = [
        random.choice(rows, wanted - len(rows)) for rows in carriers if 0 < len(rows) < wanted
    ]
    return np.concatenate([np.arange(len(labels)), *repeats])


def _binary(estimator: Any, features: Floats, label: Labels) -> Callable[[Floats], Floats]:
    if label.all() or not label.any():
        return lambda unseen: np.full(len(unseen), float(label[0]))
    model = clone(estimator).fit(features, label)
    if hasattr(model, "predict_proba"):
        return lambda unseen: model.predict_proba(unseen)[:, 1]
    # Platt scaling, as these give only a margin.
    margins = model.decision_function(features)
    spread = margins.std() or 1.0
    platt = LogisticRegression().fit(margins[:, None] / spread, label)
    slope, offset = platt.coef_.item() / spread, platt.intercept_.item()
    return lambda unseen: expit(slope * model.decision_function(unseen) + offset)


def _pair(estimator: Any, features: Floats, pair: Labels) -> Callable[[Floats], Floats]:
    first = _binary(estimator, features, pair[:, 0])
    if (pair[:, 0] != pair[:, 1]).all():  # the second model would only mirror the first
        return lambda unseen: np.column_stack([chance := first(unseen), 1 - chance])
    second = _binary(estimator, features, pair[:, 1])
    return lambda unseen: np.column_stack([first(unseen), second(unseen)])


def _one_vs_rest(estimator: Any, features: Floats, labels: Labels) -> Predictor:
    models = [_pair(estimator, features, labels[:, poles(n)]) for n in range(labels.shape[1] // 2)]
    return lambda unseen, pair: models[pair](unseen)


def _chain(features: Floats, labels: Labels) -> Predictor:
    """Each dimension also sees those before it: as given in training, as predicted afterwards."""
    links = [
        _pair(_LOGISTIC, np.hstack([features, labels[:, : 2 * n]]), labels[:, poles(n)])
        for n in range(labels.shape[1] // 2)
    ]

    def predict(unseen: Floats, pair: int) -> Floats:
        for link in links[: pair + 1]:
            unseen = np.hstack([unseen, link(unseen)])
        return unseen[:, -2:]

    return predict


def _powerset(features: Floats, labels: Labels) -> Predictor:
    """One class for each combination of labels that occurs."""
    combinations, classes = np.unique(labels, axis=0, return_inverse=True)
    if len(combinations) == 1:
        return _one_vs_rest(_LOGISTIC, features, labels)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The number of unique classes")
        model = clone(_LOGISTIC).fit(features, classes)
    return lambda unseen, pair: model.predict_proba(unseen) @ combinations[:, poles(pair)]


def _network(features: Floats, labels: Labels) -> Predictor:
    from courselight.analytics.styles.network import train_network  # loads torch

    predict = train_network(_as_counts(features), labels)
    return lambda unseen, pair: predict(_as_counts(unseen))[:, poles(pair)]


# The plainest first, which is how near-ties are settled.
METHODS: dict[str, Method] = {
    **{name: partial(_one_vs_rest, estimator) for name, estimator in _ESTIMATORS.items()},
    CHAIN: _chain,
    POWERSET: _powerset,
    NETWORK: _network,
}
