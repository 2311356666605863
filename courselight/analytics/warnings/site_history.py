"""What a site's finished courses say: which model should serve, and the evidence for it.

`analyse warnings --history` and the job that follows a term both go through here.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from courselight.analytics.warnings.adaptation import adapt, folds_of, has_enough_outcomes
from courselight.analytics.warnings.examples import examples_at_stages
from courselight.analytics.warnings.features import ACTIVE_DAYS
from courselight.analytics.warnings.logistic import Floats, chance, fit_logistic, log_losses
from courselight.analytics.warnings.model import Rule, SiteFit, WarningModel
from courselight.analytics.warnings.scorecard import (
    Figures,
    GroupErrors,
    errors_by_group,
    figures_of,
)
from courselight.records.course_records import CourseRecords

REPLAYED_STAGES = (0.06, 0.12, 0.2, 0.3, 0.45, 0.6, 0.8)
_MOST_ENROLMENTS = 30_000  # more would cost memory, and older terms say less about the next
_FEWEST_TO_CALIBRATE, _WORST_CALIBRATION = 100, 0.05


@dataclass(frozen=True)
class Scorecard:
    """Every figure is from courses left out of the fit, or learners if there is one course."""

    courses: int
    seen_by_base: int  # courses on which the model's figures are too kind
    learners: int
    failed_share: float
    model: Figures
    rule: Figures | None  # None without clicks
    groups: list[GroupErrors]  # for whichever of the two serves

    @property
    def rule_wins(self) -> bool:
        return self.rule is not None and (self.rule.auc or 0) > (self.model.auc or 0)

    @property
    def calibrated(self) -> bool:
        served = self.rule if self.rule and self.rule_wins else self.model
        enough = self.courses > 1 and self.learners >= _FEWEST_TO_CALIBRATE
        return enough and served.calibration_error <= _WORST_CALIBRATION


@dataclass(frozen=True)
class Candidate:
    model: WarningModel
    scorecard: Scorecard
    corrections: tuple[str, ...]
    held_out: Floats  # its log odds for each example, fitted without that example's course

    def beats(self, rival: WarningModel, examples: pl.DataFrame, unseen: pl.Series) -> bool:
        """Whether it predicts better than `rival` the `unseen` examples, which neither learnt."""
        if (self.model.rule is None) != (rival.rule is None):
            return True  # the scorecard has already set the rule against the learned model
        failed = examples.filter(unseen)["failed"].to_numpy()
        own = log_losses(self.held_out[unseen], failed).mean()
        return bool(own < log_losses(rival.logits(examples.filter(unseen)), failed).mean())


def recent_enough(sizes: Sequence[int]) -> slice:
    """Which courses to replay, given their enrolments with the earliest to end first."""
    within = int((np.cumsum(sizes[::-1]) <= _MOST_ENROLMENTS).sum())
    return slice(-max(within, 2), None)


def replay(records: CourseRecords, base: WarningModel) -> pl.DataFrame:
    """The examples that `learn_from` takes: everyone who could be judged, at seven stages."""
    return examples_at_stages(records, REPLAYED_STAGES, weeks=base.reads_weeks).filter(
        "enough_data"
    )


def learn_from(
    base: WarningModel,
    examples: pl.DataFrame,
    groups: pl.DataFrame | None = None,
    *,
    seen: Collection[str] = (),
) -> Candidate | None:
    """The base model adapted, or the rule if that ranks better. None with too few outcomes.

    `seen` names the courses that the base model was trained on.
    """
    if not has_enough_outcomes(examples):
        return None
    courses = set(examples["course"].unique())
    adaptation = adapt(base, examples, seen=courses <= set(seen))
    # The two are compared on the same learners: those with active days to count.
    counted = examples[ACTIVE_DAYS].is_not_null().to_numpy()
    comparable = has_enough_outcomes(examples.filter(counted))
    rows = counted if comparable else np.ones_like(counted)
    scored, logits = examples.filter(rows), adaptation.held_out[rows]
    by_rule = _rule_held_out(scored) if comparable else None
    enrolments = scored.unique(["course", "learner"])
    scorecard = Scorecard(
        courses=scored["course"].n_unique(),
        seen_by_base=len(courses & set(seen)),
        learners=enrolments.height,
        failed_share=enrolments.select(pl.mean("failed")).item(),
        model=figures_of(scored, chance(logits)),
        rule=None if by_rule is None else figures_of(scored, chance(by_rule)),
        groups=[],
    )
    model, corrections, held_out = adaptation.model, adaptation.corrections, adaptation.held_out
    if by_rule is not None and scorecard.rule_wins:
        model, corrections = replace(base, site=SiteFit(), rule=_fit_rule(scored)), ()
        held_out = base.logits(examples)
        held_out[rows] = by_rule
    if groups is not None:
        errors = errors_by_group(scored, chance(held_out[rows]), groups)
        scorecard = replace(scorecard, groups=errors)
    return Candidate(model, scorecard, corrections, held_out)


def _fit_rule(examples: pl.DataFrame) -> Rule:
    place = examples[ACTIVE_DAYS].cast(pl.Float64).to_numpy() - 0.5
    ones = np.ones((len(place), 1))
    intercept, weight = fit_logistic(
        np.column_stack([ones, place]),
        ones,
        examples["failed"].to_numpy(),
        directions=[0, -1],
        penalties=np.ones(2),
    ).ravel()
    return Rule(round(float(intercept), 6), round(min(float(weight), -0.5), 6))  # never flat


def _rule_held_out(examples: pl.DataFrame) -> Floats:
    folds, logits = folds_of(examples), np.zeros(examples.height)
    for fold in np.unique(folds):
        rule = _fit_rule(examples.filter(folds != fold))
        logits[folds == fold] = rule.contributions(examples.filter(folds == fold)).sum(axis=1)
    return logits
