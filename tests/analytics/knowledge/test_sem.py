import numpy as np
import pytest

from courselight.analytics.knowledge.sem import Block, fit_paths

CHAIN = [Block(["x"]), Block(["m"], ["x"]), Block(["y"], ["m"])]


def estimates(fit):
    return {(path.cause, path.outcome): path.estimate for path in fit.paths}


def chain_sample(random, size, direct=0.0):
    x = random.normal(size=size)
    m = 0.6 * x + random.normal(0, 0.8, size)
    return np.corrcoef([x, m, 0.5 * m + direct * x + random.normal(0, 0.75**0.5, size)])


def test_it_reproduces_blau_and_duncans_model_of_status_attainment():
    correlations = np.eye(5)
    upper = [0.516, 0.453, 0.332, 0.322, 0.438, 0.417, 0.405, 0.538, 0.596, 0.541]
    correlations[np.triu_indices(5, 1)] = correlations.T[np.triu_indices(5, 1)] = upper
    blocks = [
        Block(["father's school", "father's job"]),
        Block(["school"], ["father's school", "father's job"]),
        Block(["first job"], ["father's job", "school"]),
        Block(["job"], ["father's job", "school", "first job"]),
    ]

    fit = fit_paths(blocks, correlations, 20_700)

    published = [0.310, 0.279, 0.224, 0.440, 0.115, 0.394, 0.281]
    assert [path.estimate for path in fit.paths] == pytest.approx(published, abs=0.001)
    assert fit.degrees == 2
    assert fit.is_good


def test_the_misfit_of_a_chain_is_that_of_the_partial_correlation_it_leaves_out():
    correlations = np.array([[1, 0.6, 0.5], [0.6, 1, 0.5], [0.5, 0.5, 1]])
    partial = (0.5 - 0.6 * 0.5) / np.sqrt((1 - 0.6**2) * (1 - 0.5**2))

    fit = fit_paths(CHAIN, correlations, 201)

    assert (fit.chi_square, fit.degrees) == (pytest.approx(-200 * np.log(1 - partial**2)), 1)
    assert fit.srmr == pytest.approx(np.sqrt(0.2**2 / 6))


def test_planted_paths_are_recovered_and_a_missing_one_spoils_the_fit():
    random = np.random.default_rng(0)
    right = fit_paths(CHAIN, chain_sample(random, 5000), 5000)
    wrong = fit_paths(CHAIN, chain_sample(random, 5000, direct=0.4), 5000)

    assert estimates(right) == pytest.approx({("x", "m"): 0.6, ("m", "y"): 0.5}, abs=0.03)
    assert (right.is_good, wrong.is_good) == (True, False)


def test_a_true_model_is_rejected_and_an_absent_path_found_one_time_in_twenty():
    random = np.random.default_rng(1)
    samples = [chain_sample(random, 150) for _ in range(400)]
    full = [*CHAIN[:2], Block(["y"], ["m", "x"])]

    rejected = np.mean([fit_paths(CHAIN, sample, 150).p < 0.05 for sample in samples])
    found = np.mean([fit_paths(full, sample, 150).paths[-1].p < 0.05 for sample in samples])

    assert 0.025 < rejected < 0.08
    assert 0.025 < found < 0.08
