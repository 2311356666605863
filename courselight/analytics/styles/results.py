"""What the analysis hands to pages, and its wording. Loads no numerical library."""

from collections.abc import Mapping
from enum import IntEnum
from typing import Literal, NamedTuple

from pydantic import BaseModel

from courselight.analytics.styles.vocabulary import DIMENSIONS, FEATURES, RULES
from courselight.i18n import N_, _

_USUAL = 0.15  # either side of the class's middle
_NEGLIGIBLE = 0.02
_MINOR = 0.15  # of the strongest push
_AMOUNTS = {
    "less": N_("less than the class"),
    "usual": N_("about as much as the class"),
    "more": N_("more than the class"),
}


class Push(NamedTuple):
    """How far one feature, or a group of correlated ones, moves a leaning."""

    features: tuple[str, ...]
    value: float
    standing: float  # the student's percentile in the class, from 0 to 1

    @property
    def name(self) -> str:
        return " + ".join(_(FEATURES[feature]) for feature in self.features)

    @property
    def level(self) -> str:
        if abs(self.standing - 0.5) <= _USUAL:
            return "usual"
        return "more" if self.standing > 0.5 else "less"

    @property
    def amount(self) -> str:
        return _(_AMOUNTS[self.level])


class Reading(NamedTuple):
    """One student on one dimension. `base` and the pushes add up to `leaning`."""

    dimension: str
    basis: Literal["model", "habits"]
    leaning: float | None = None
    base: float = 0.0
    pushes: tuple[Push, ...] = ()

    @property
    def strongest(self) -> list[Push]:
        return sorted(self.pushes, key=lambda push: -abs(push.value))

    @property
    def reasons(self) -> list[str]:
        if self.leaning is None:
            return [_("Too little data to tell")]
        least = max([_NEGLIGIBLE, *(abs(push.value) * _MINOR for push in self.pushes)])
        poles = DIMENSIONS[self.dimension]
        return [
            _("%(habit)s: %(amount)s (towards %(pole)s)")
            % {"habit": push.name, "amount": push.amount, "pole": _(poles[push.value > 0])}
            for push in self.strongest[:3]
            if abs(push.value) >= least
        ] or [_("Much like the class")]


class Ground(IntEnum):
    """Why an item is suggested, the best reason first."""

    MOST_OPENED = 1
    SOME_OPENED = 2
    OPENED_BEFORE = 3
    IN_THE_COURSE = 4


class Suggestion(NamedTuple):
    item: str
    features: tuple[str, ...]
    ground: Ground

    def fit(self, leanings: Mapping[str, float]) -> float:
        return sum(
            RULES[dimension].get(feature, 0) * leaning
            for dimension, leaning in leanings.items()
            for feature in self.features
        )


class LabelScore(BaseModel):
    precision: float
    recall: float
    f1: float


class Scores(BaseModel):
    hamming_loss: float
    micro_f1: float
    macro_f1: float
    labels: list[LabelScore]


class Survey(BaseModel):
    """What the selection procedure looks at before it fits anything."""

    rows: int
    rarest_label: float  # its share of the rows
    missing: float  # the share of feature values
    label_correlation: float  # the strongest between two dimensions


class Verdict(BaseModel):
    """The best method for a dimension, as it did on students whom the choice had not seen."""

    survey: Survey
    compared: dict[str, float]  # each method's cross-validated AUC within courses
    method: str
    tested_on: int
    auc: float
    p_value: float  # already multiplied by the number of dimensions tried
    serves: bool
    scores: Scores
    majority: Scores
