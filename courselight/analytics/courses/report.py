"""How a recommender did on enrolments that it had not seen. Pages read this."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Self


class Serving(StrEnum):
    STARTING = "starting"  # fixed weights, for want of enough history to test any
    POPULARITY = "popularity"  # the blend did not beat it
    BLEND = "blend"


@dataclass(frozen=True)
class Figures:
    recall_at_5: float
    recall_at_10: float
    auc: float  # the share of other courses ranked below the one that was taken
    coverage: float  # the share of courses that are in somebody's first ten


@dataclass(frozen=True)
class Report:
    serving: Serving = Serving.STARTING
    tested: int = 0  # students
    blend: Figures | None = None
    popularity: Figures | None = None
    importance: dict[str, float] = field(default_factory=dict)  # mean absolute SHAP value

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> Self:
        blend, popularity = (
            saved[name] and Figures(**saved[name]) for name in ("blend", "popularity")
        )
        return cls(
            Serving(saved["serving"]), saved["tested"], blend, popularity, saved["importance"]
        )
