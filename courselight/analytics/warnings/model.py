"""A trained warning model: logistic regression and LightGBM, blended as log odds."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Self

import lightgbm
import numpy as np
import polars as pl

from courselight.analytics.warnings.features import FEATURE_NAMES
from courselight.analytics.warnings.linear import Linear
from courselight.analytics.warnings.logistic import Floats
from courselight.errors import InputError

SHIPPED = Path(__file__).parent / "base_model"
_TREES, _SETTINGS = "trees.txt", "model.json"
# OpenMP threads spin while they wait, which costs more than it gains beside other workers.
_THREADS = 1


@dataclass(frozen=True)
class SiteFit:
    """What a site's finished courses taught. The default changes nothing."""

    slope: float = 1.0
    intercept: float = 0.0
    series: Mapping[str, float] = field(default_factory=dict)  # added to the log odds
    weights: Mapping[str, float] = field(default_factory=dict)  # added, per standardised feature

    def contributions(self, features: pl.DataFrame, standardised: Floats) -> Floats:
        weights = np.array([self.weights.get(name, 0) for name in FEATURE_NAMES])
        own = features["series"].replace_strict(self.series, default=0, return_dtype=pl.Float64)
        return np.column_stack([standardised * weights, self.intercept + own.to_numpy()])


@dataclass(frozen=True)
class WarningModel:
    linear: Linear
    trees: str  # in LightGBM's text format
    tree_share: float
    trained_on: tuple[str, ...]  # course ids
    site: SiteFit = field(default_factory=SiteFit)

    @cached_property
    def name(self) -> str:
        """The same for the same model, wherever and whenever it is loaded."""
        digest = hashlib.sha256("".join(self.to_files().values()).encode()).hexdigest()
        return f"{'base' if self.site == SiteFit() else 'site'}-{digest[:12]}"

    def logits(self, features: pl.DataFrame) -> Floats:
        """The log odds that each learner fails or withdraws."""
        linear = self.linear.contributions(features).sum(axis=1)
        blend = self._blend(linear, self._ask_trees(features, raw_score=True))
        return np.asarray(blend + self._ask_site(features).sum(axis=1))

    def contributions(self, features: pl.DataFrame) -> Floats:
        """SHAP values, a column for each feature, then the baseline. Rows sum to `logits`."""
        blend = self._blend(
            self.linear.contributions(features), self._ask_trees(features, pred_contrib=True)
        )
        return blend + self._ask_site(features)

    def to_files(self) -> dict[str, str]:
        """The whole model as text, by file name."""
        settings = {
            "features": FEATURE_NAMES,
            "trees_sha256": hashlib.sha256(self.trees.encode()).hexdigest(),
            "trained_on": self.trained_on,
            "tree_share": self.tree_share,
            "site": asdict(self.site),
            "linear": {name: array.tolist() for name, array in asdict(self.linear).items()},
        }
        return {_SETTINGS: json.dumps(settings) + "\n", _TREES: self.trees}

    @classmethod
    def from_files(cls, files: Mapping[str, str]) -> Self:
        settings, trees = json.loads(files[_SETTINGS]), files[_TREES]
        if settings["features"] != FEATURE_NAMES:
            raise ValueError("it was trained for another version of Courselight")
        # LightGBM can crash on a damaged file instead of raising.
        if settings["trees_sha256"] != hashlib.sha256(trees.encode()).hexdigest():
            raise ValueError(f"{_TREES} is damaged or belongs to another model")
        return cls(
            linear=Linear(**{name: np.array(rows) for name, rows in settings["linear"].items()}),
            trees=trees,
            tree_share=settings["tree_share"],
            trained_on=tuple(settings["trained_on"]),
            site=SiteFit(**settings["site"]),
        )

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in self.to_files().items():
            (folder / name).write_text(text, encoding="utf-8")

    def _blend(self, linear: Floats, trees: Floats) -> Floats:
        return self.site.slope * ((1 - self.tree_share) * linear + self.tree_share * trees)

    def _ask_site(self, features: pl.DataFrame) -> Floats:
        return self.site.contributions(features, self.linear.standardise(features))

    def _ask_trees(
        self, features: pl.DataFrame, *, raw_score: bool = False, pred_contrib: bool = False
    ) -> Floats:
        values = features.select(FEATURE_NAMES).to_numpy()
        return np.asarray(
            _booster(self.trees).predict(
                values, raw_score=raw_score, pred_contrib=pred_contrib, num_threads=_THREADS
            )
        )


def load_base_model(folder: Path | None = None) -> WarningModel:
    """The model saved in `folder`, or the one that ships with Courselight."""
    folder = folder or SHIPPED
    try:
        return WarningModel.from_files(
            {name: (folder / name).read_text(encoding="utf-8") for name in (_SETTINGS, _TREES)}
        )
    except OSError as error:
        raise InputError(f"{error.filename}: no warning model here: {error.strerror}") from None
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{folder}: cannot use this warning model: {error}") from None


@lru_cache(maxsize=4)
def _booster(trees: str) -> lightgbm.Booster:
    return lightgbm.Booster(model_str=trees)
