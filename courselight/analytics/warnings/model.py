"""A trained warning model: logistic regression, LightGBM and DNNA, blended as log odds."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl

from courselight.analytics.warnings.features import ACTIVE_DAYS, FEATURE_NAMES, TOPICS
from courselight.analytics.warnings.linear import Linear
from courselight.analytics.warnings.logistic import Floats
from courselight.analytics.warnings.members import Member, Network, Trees, by_topic
from courselight.errors import InputError

SHIPPED = Path(__file__).parent / "base_model"
_SETTINGS, _TREES, _NETWORK = "model.json", "trees.txt", "dnna.safetensors"


@dataclass(frozen=True)
class Rule:
    """The simple rule: the fewer active days against the class, the higher the risk."""

    intercept: float
    weight: float  # of the learner's percentile, from the middle of the class

    def contributions(self, features: pl.DataFrame) -> Floats:
        """NaN where there are no active days to count."""
        terms = np.zeros((features.height, len(TOPICS)))
        terms[:, TOPICS.index("context")] = self.intercept
        place = features[ACTIVE_DAYS].cast(pl.Float64).to_numpy() - 0.5
        terms[:, TOPICS.index("overall_activity")] = self.weight * place
        return terms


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
        return by_topic(np.column_stack([standardised * weights, self.intercept + own.to_numpy()]))


@dataclass(frozen=True)
class WarningModel:
    linear: Linear
    trees: Trees
    dnna: Network
    shares: Mapping[str, float]  # of the blend, by member
    trained_on: tuple[str, ...]  # course ids
    site: SiteFit = field(default_factory=SiteFit)
    rule: Rule | None = None  # takes the blend's place wherever there are active days to count

    @cached_property
    def name(self) -> str:
        """The same for the same model, wherever and whenever it is loaded."""
        digest = hashlib.sha256(b"".join(self.to_files().values())).hexdigest()
        kind = "rule" if self.rule else "base" if self.site == SiteFit() else "site"
        return f"{kind}-{digest[:12]}"

    @property
    def members(self) -> dict[str, Member]:
        return {"linear": self.linear, "trees": self.trees, "dnna": self.dnna}

    @property
    def reads_weeks(self) -> bool:
        """Whether its features must include `weekly_sequences`."""
        return self.shares["dnna"] > 0

    def logits(self, features: pl.DataFrame) -> Floats:
        """The log odds that each learner fails or withdraws."""
        blend = sum(share * member.logits(features) for member, share in self._blend())
        unexplained = np.outer(blend, np.equal(TOPICS, "context"))
        return np.asarray(self._corrected(features, unexplained).sum(axis=1))

    def contributions(self, features: pl.DataFrame) -> Floats:
        """A column for each of `TOPICS`, with the baseline under context. Rows sum to `logits`."""
        blend = sum(share * member.contributions(features) for member, share in self._blend())
        return self._corrected(features, np.asarray(blend))

    def to_files(self) -> dict[str, bytes]:
        """The whole model, by file name."""
        parts = {_TREES: self.trees.text.encode(), _NETWORK: self.dnna.tensors}
        settings = {
            "features": FEATURE_NAMES,
            "sha256": {name: hashlib.sha256(part).hexdigest() for name, part in parts.items()},
            "trained_on": self.trained_on,
            "shares": self.shares,
            "site": asdict(self.site),
            "rule": self.rule and asdict(self.rule),
            "linear": {name: array.tolist() for name, array in asdict(self.linear).items()},
        }
        return {_SETTINGS: f"{json.dumps(settings)}\n".encode(), **parts}

    @classmethod
    def from_files(cls, files: Mapping[str, bytes]) -> Self:
        settings = json.loads(files[_SETTINGS])
        if settings["features"] != FEATURE_NAMES:
            raise ValueError("it was trained for another version of Courselight")
        # LightGBM can crash on a damaged file instead of raising.
        for name in (_TREES, _NETWORK):
            if settings["sha256"][name] != hashlib.sha256(files[name]).hexdigest():
                raise ValueError(f"{name} is damaged or belongs to another model")
        return cls(
            linear=Linear(**{name: np.array(rows) for name, rows in settings["linear"].items()}),
            trees=Trees(files[_TREES].decode()),
            dnna=Network(files[_NETWORK]),
            shares=settings["shares"],
            trained_on=tuple(settings["trained_on"]),
            site=SiteFit(**settings["site"]),
            rule=settings["rule"] and Rule(**settings["rule"]),
        )

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in self.to_files().items():
            (folder / name).write_bytes(content)

    def _blend(self) -> list[tuple[Member, float]]:
        return [(self.members[name], share) for name, share in self.shares.items() if share]

    def _corrected(self, features: pl.DataFrame, blend: Floats) -> Floats:
        site = self.site.contributions(features, self.linear.standardise(features))
        terms = self.site.slope * blend + site
        if self.rule is None:
            return terms
        ruled = self.rule.contributions(features)
        return np.where(np.isnan(ruled).any(axis=1, keepdims=True), terms, ruled)


def load_base_model(folder: Path | None = None) -> WarningModel:
    """The model saved in `folder`, or the one that ships with Courselight."""
    folder = folder or SHIPPED
    try:
        return WarningModel.from_files(
            {name: (folder / name).read_bytes() for name in (_SETTINGS, _TREES, _NETWORK)}
        )
    except OSError as error:
        raise InputError(f"{error.filename}: no warning model here: {error.strerror}") from None
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{folder}: cannot use this warning model: {error}") from None
