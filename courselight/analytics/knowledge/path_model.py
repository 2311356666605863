"""The structural model of a key interval: concept classes, then feature classes, then the mark."""

from collections.abc import Mapping, Sequence

import numpy as np

from courselight.analytics.knowledge.behaviour import (
    Behaviour,
    Numbers,
    items_opened,
    stacked,
)
from courselight.analytics.knowledge.lesson import EARLIER_STUDY, RESULT, PathFit, Stage
from courselight.analytics.knowledge.sem import Block, fit_paths, variables_of
from courselight.records.activity_classes import ACTIVITY_CLASSES

_STUDENTS_A_VARIABLE = 5


def fit_stage(
    runs: Sequence[Behaviour], stage: Stage, concept_classes: Mapping[str, str], *, passed: bool
) -> PathFit | None:
    """For those who passed, or the others, among the students who stayed through the stage.

    `concept_classes` are by an item's lasting name. None where the group is too small to test.
    """
    weeks = slice(stage.first - 1, stage.last)
    group = stacked(runs, lambda r: (r.passed == passed) & _stayed(r.present[:, weeks]))
    if not group.any():
        return None
    measured = [_variables(run, weeks, concept_classes) for run in runs]
    shared = set.intersection(*(set(variables) for variables in measured))
    # Runs differ in level, and a difference between runs is no path.
    columns = {name: np.concatenate([_scores(run[name]) for run in measured]) for name in shared}
    columns = {name: values[group] for name, values in columns.items() if np.ptp(values[group])}

    study = sorted(set(concept_classes.values()) & set(columns)) or [EARLIER_STUDY]
    study, *steps = ([name for name in names if name in columns] for names in [study, *stage.route])
    steps = [together for together in steps if together]
    blocks = [Block(study)] if study else []
    blocks += [Block(now, study + before) for before, now in zip([[], *steps], steps, strict=False)]
    if RESULT in columns:
        blocks.append(Block([RESULT], [step for together in steps for step in together]))
    names = variables_of(blocks)
    if not steps or len(blocks) < 2 or group.sum() < _STUDENTS_A_VARIABLE * len(names):
        return None
    correlations = np.corrcoef([columns[name] for name in names])
    if np.linalg.eigvalsh(correlations)[0] < 1e-6:
        return None
    return fit_paths(blocks, correlations, int(group.sum()))


def _stayed(present: Numbers) -> Numbers:
    known = present.any(axis=0)
    return np.asarray(present[:, known].all(axis=1) & known.any())


def _variables(
    run: Behaviour, weeks: slice, concept_classes: Mapping[str, str]
) -> dict[str, Numbers]:
    """Study is measured before the stage, as the same clicks on both ends would prove any path."""
    days = run.days[:, weeks][:, run.teaching[weeks]].sum(axis=1)
    return {
        EARLIER_STUDY: run.active[:, : weeks.start].sum(axis=1),
        **items_opened(run, concept_classes, weeks.start),
        **dict(zip(ACTIVITY_CLASSES, days.T, strict=True)),
        **({} if run.marks is None else {RESULT: run.marks}),
    }


def _scores(values: Numbers) -> Numbers:
    return np.asarray((values - values.mean()) / (values.std() or 1))
