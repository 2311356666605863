import subprocess
import sys
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import roc_auc_score

from courselight.analytics.warnings.adaptation import adapt
from courselight.analytics.warnings.examples import examples_at_stages
from courselight.analytics.warnings.features import FEATURES
from courselight.analytics.warnings.logistic import chance
from courselight.analytics.warnings.model import Rule, SiteFit, load_base_model
from courselight.analytics.warnings.training import best_blend, squeezed, train
from courselight.errors import InputError
from tests.analytics.warnings.simulated import day, simulate, together

BASE = load_base_model(None)
SITE = SiteFit(slope=0.8, intercept=-1, series={"S": 0.5}, weights={"missing_share": 0.2})
WITHOUT_DNNA = replace(BASE, shares={"linear": 0.5, "trees": 0.5, "dnna": 0})
MODELS = {
    "base": BASE,
    "adapted": replace(BASE, site=SITE),
    "with dnna": replace(BASE, site=SITE, shares={"linear": 0.2, "trees": 0.3, "dnna": 0.5}),
    "rule": replace(BASE, rule=Rule(intercept=-1, weight=-3)),
}


def examples(*courses):
    return examples_at_stages(together(*courses), [0.3, 0.6], weeks=True)


def term(name, seed, **options):
    return simulate(name, learners=150, seed=seed, **options)


@pytest.fixture(scope="module")
def unseen():
    return examples(term("U", 99, series="S"))


@pytest.mark.parametrize("name", MODELS)
def test_contributions_sum_to_the_served_logit(name, unseen):
    model = MODELS[name]

    assert model.contributions(unseen).sum(axis=1) == pytest.approx(model.logits(unseen))


def test_doing_better_on_any_feature_never_lowers_ones_chances(unseen):
    for feature in FEATURES:
        better = unseen.with_columns(pl.col(feature.name) - 0.3 * feature.direction)
        assert (BASE.logits(better) <= BASE.logits(unseen) + 1e-9).all(), feature.name


@pytest.mark.parametrize("name", ["with dnna", "rule"])
def test_a_saved_model_comes_back_with_its_name_and_predictions(name, tmp_path, unseen):
    model = MODELS[name]
    model.save(tmp_path)

    loaded = load_base_model(tmp_path)

    assert loaded.name == model.name != BASE.name
    assert np.array_equal(loaded.logits(unseen), model.logits(unseen))


@pytest.mark.parametrize(
    ("file", "damage", "cause"),
    [
        ("trees.txt", lambda text: text[:5000], "trees.txt is damaged"),
        ("dnna.safetensors", lambda text: text[:-1], "dnna.safetensors is damaged"),
        ("model.json", lambda text: text[:50], "cannot use this warning model"),
        ("model.json", lambda text: text.replace(b"log_silence", b"gone"), "another version"),
    ],
)
def test_a_damaged_model_is_refused_with_the_cause(tmp_path, file, damage, cause):
    BASE.save(tmp_path)
    (tmp_path / file).write_bytes(damage((tmp_path / file).read_bytes()))

    with pytest.raises(InputError, match=cause):
        load_base_model(tmp_path)


def test_training_is_repeatable_and_ranks_an_unseen_course(unseen):
    history = examples(term("A", 1), term("B", 2))

    model = train(history)

    assert model.name == train(history, model.shares).name
    assert model.trained_on == ("A", "B")
    assert roc_auc_score(unseen["failed"], model.logits(unseen)) > 0.85


@pytest.mark.parametrize("informed", ["linear", "trees", "dnna"])
def test_the_blend_goes_to_the_member_that_predicts_unseen_outcomes(informed):
    random = np.random.default_rng(0)
    logits = {name: random.normal(0, 2, 5000) for name in BASE.shares}
    failed = random.random(5000) < chance(logits[informed])

    assert best_blend(pl.DataFrame({"stage": 0, "failed": failed * 1.0, **logits}))[informed] >= 0.8


def test_torch_is_not_loaded_for_a_blend_without_dnna(tmp_path):
    WITHOUT_DNNA.save(tmp_path)
    probe = f"""
import sys, pathlib
from courselight.analytics.warnings import assess, model, site_history
from tests.analytics.warnings.simulated import day, simulate
base = model.load_base_model(pathlib.Path({str(tmp_path)!r}))
adapted = site_history.learn_from(base, site_history.replay(simulate(), base)).model
assert assess.assess(simulate(), {{"C": day(40)}}, adapted).height == 60
assert "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", probe], check=True)


def test_a_squeezed_course_keeps_everything_in_a_third_of_the_time():
    course = simulate(days=84)

    short = squeezed(course, 3)

    assert short.courses["end"][0] == day(28)
    assert short.activity["day"].max() == day(27).date()
    assert short.activity["count"].sum() == course.activity["count"].sum()
    assert short.assessments["due_at"][1] == day(9)


@pytest.mark.parametrize("terms", [1, 3])
def test_a_site_where_few_fail_gets_risks_to_match(terms):
    history = examples(*(term(f"T{seed}", seed, fail_below=0.2) for seed in range(terms)))
    later = examples(term("U", 99, fail_below=0.2))

    adapted = adapt(BASE, history).model

    assert chance(BASE.logits(later)).mean() > later["failed"].mean() + 0.15
    assert chance(adapted.logits(later)).mean() == pytest.approx(later["failed"].mean(), abs=0.07)


def test_a_hard_series_is_learnt_from_its_earlier_runs(unseen):
    runs = [term(f"H{seed}", seed, series="hard", fail_below=0.6) for seed in (1, 2)]
    runs += [term(f"E{seed}", seed, series="easy", fail_below=0.2) for seed in (3, 4)]

    site = adapt(BASE, examples(*runs)).model.site

    assert site.series["hard"] > 0.3 > -0.3 > site.series["easy"]


def test_what_does_not_carry_to_another_course_is_not_adopted():
    history = examples(term("A", 1), term("B", 2))
    offsets = np.where(history["course"] == "A", 1.5, -1.5)
    failed = np.random.default_rng(0).random(history.height) < chance(
        BASE.logits(history) + offsets
    )

    assert adapt(BASE, history.with_columns(failed=failed.astype(float))).model.name == BASE.name


def test_pages_can_describe_reasons_without_loading_numerical_libraries():
    probe = (
        "import sys, courselight.analytics.warnings.reasons;"
        "assert not {'polars', 'numpy', 'lightgbm'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", probe], check=True)
