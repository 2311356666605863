"""DNNA and the blend that serves, beside the paper's six rivals.

pip install --no-deps deepctr-torch==0.3.0 tqdm
python -m benchmarks.warning_rivals ../shared/data/oulad base-2013
"""

import io
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import click
import numpy as np
import polars as pl
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, roc_auc_score

from benchmarks.warning_terms import FOLDER, base_and_past, on_days, only
from courselight.adapters.bundle.tables import read_records
from courselight.analytics.warnings.attempts import with_earlier_attempts
from courselight.analytics.warnings.examples import STAGES, examples_at_stages
from courselight.analytics.warnings.features import ACTIVE_DAYS, FEATURE_NAMES
from courselight.analytics.warnings.logistic import Floats, chance
from courselight.analytics.warnings.sequences import CHANNELS
from courselight.analytics.warnings.training import train

BINS, EPOCHS, BATCH = 8, 6, 512
ONE_FEATURE = [ACTIVE_DAYS, "progress"]  # the stage is the same for a whole class

Rival = Callable[[pl.DataFrame, pl.DataFrame, list[str]], Floats]


def standardised(past: pl.DataFrame, rows: pl.DataFrame, names: list[str]) -> Floats:
    known = past.select(names).to_numpy()
    scale = np.nanstd(known, axis=0).clip(0.01)
    return np.nan_to_num((rows.select(names).to_numpy() - np.nanmean(known, axis=0)) / scale)


def logistic(past: pl.DataFrame, future: pl.DataFrame, names: list[str]) -> Floats:
    model = LogisticRegression(C=0.01, max_iter=300)
    model.fit(standardised(past, past, names), past["failed"])
    return model.predict_proba(standardised(past, future, names))[:, 1]


def deep_ctr(
    kind: str, options: dict, past: pl.DataFrame, future: pl.DataFrame, names: list[str]
) -> Floats:
    """Each feature is given as a number and as a bin. It stops early on a fifth of the learners."""
    # Importing the library would otherwise ask the internet for its latest version.
    sys.modules["deepctr_torch.utils"] = SimpleNamespace(check_version=lambda version: None)
    from deepctr_torch import inputs, models

    def encoded(rows: pl.DataFrame) -> dict[str, np.ndarray]:
        columns = dict(zip(names, standardised(past, rows, names).T, strict=True))
        for name in names:
            edges = np.nanquantile(past[name].to_numpy(), np.arange(1, BINS) / BINS)
            values = rows[name].to_numpy()
            columns[f"{name}_bin"] = np.where(
                np.isnan(values), BINS, np.searchsorted(edges, values)
            )
        return columns

    fields = [inputs.SparseFeat(f"{name}_bin", BINS + 1, embedding_dim=4) for name in names]
    fields += [inputs.DenseFeat(name, 1) for name in names]
    model = getattr(models, kind)(fields, fields, **options)
    model.compile("adam", "binary_crossentropy")
    aside = pl.col("learner").rank("dense") % 5 == 0
    fitted, checked = past.filter(~aside), past.filter(aside)
    rounds = []
    for _ in range(EPOCHS):
        with redirect_stdout(io.StringIO()):
            model.fit(encoded(fitted), fitted.select("failed").to_numpy(), BATCH, verbose=0)
        auc = roc_auc_score(checked["failed"], model.predict(encoded(checked), 4096))
        if rounds and auc < rounds[-1][0]:
            break
        rounds.append((auc, model.predict(encoded(future), 4096).ravel()))
    return rounds[-1][1]


LAYERS = (64, 32)
RIVALS: dict[str, Rival] = {
    "LR": logistic,
    "FM": partial(deep_ctr, "DeepFM", {"dnn_hidden_units": ()}),
    "DeepFM": partial(deep_ctr, "DeepFM", {"dnn_hidden_units": LAYERS}),
    "DCN": partial(deep_ctr, "DCN", {"dnn_hidden_units": LAYERS}),
    "AutoInt": partial(deep_ctr, "AutoInt", {"dnn_hidden_units": LAYERS, "att_layer_num": 1}),
    "AFN": partial(deep_ctr, "AFN", {"afn_dnn_hidden_units": LAYERS, "ltl_hidden_size": 32}),
}


def with_active_days_alone(examples: pl.DataFrame) -> pl.DataFrame:
    others = [name for name in FEATURE_NAMES if name not in ONE_FEATURE]
    others += [channel.column for channel in CHANNELS if channel.name != "active_days"]
    return examples.with_columns(pl.lit(None, examples[name].dtype).alias(name) for name in others)


def mean_over_days(score: Callable[..., float], future: pl.DataFrame, guesses: Floats) -> float:
    days = future.select("stage", "failed", guess=pl.Series(guesses)).partition_by("stage")
    return float(np.mean([score(day["failed"], day["guess"]) for day in days]))


@click.command()
@click.argument("bundle", type=FOLDER)
@click.argument("model", type=FOLDER)
def command(bundle: Path, model: Path) -> None:
    """Train the rivals on MODEL's courses of BUNDLE, and score all of them on the others."""
    records = read_records(bundle)
    base, earlier = base_and_past(model, records)
    records = with_earlier_attempts(records, only(records, earlier))
    past = examples_at_stages(only(records, earlier), STAGES[1::2], weeks=True)
    future = on_days(only(records, ~earlier))
    single, bare = train(with_active_days_alone(past), base.shares), with_active_days_alone(future)
    dnna_auc = mean_over_days(roc_auc_score, future, base.dnna.logits(future))

    def show(name: str, risks: Floats, from_one_feature: Floats) -> None:
        auc = mean_over_days(roc_auc_score, future, risks)
        improvement = (dnna_auc - 0.5) / (auc - 0.5) - 1
        f1 = mean_over_days(f1_score, future, (risks > 0.5).astype(float))
        gain = auc - mean_over_days(roc_auc_score, future, from_one_feature)
        click.echo(f"{name:<12}{auc:>7.3f}{improvement:>+8.1%}{f1:>7.3f}{gain:>+8.3f}")

    click.echo(f"{'':<12}{'AUC':>7}{'RI':>8}{'F1':>7}{'gain':>8}")
    show("Serves", chance(base.logits(future)), single.logits(bare))
    show("DNNA", chance(base.dnna.logits(future)), single.dnna.logits(bare))
    for name, rival in RIVALS.items():
        show(name, rival(past, future, FEATURE_NAMES), rival(past, future, ONE_FEATURE))


if __name__ == "__main__":
    command()
