"""The classifiers that a platform's courses share: chosen, tested and fitted on all its scores."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from hashlib import sha256
from typing import Any
from weakref import WeakKeyDictionary

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from courselight.analytics.styles import selection
from courselight.analytics.styles.features import Behaviour
from courselight.analytics.styles.profiles import Model, examples_of, serving_models
from courselight.analytics.styles.results import Verdict
from courselight.analytics.styles.selection import Example, Labelled
from courselight.services.features import Feature
from courselight.services.site import Site
from courselight.store.tables.courses import Course, Membership
from courselight.store.tables.platforms import Deployment
from courselight.store.tables.privacy import IS_ANALYSED
from courselight.store.tables.styles import Origin, StyleProfile, StyleScore, StyleSelection
from courselight.store.upsert import find_or_add

_SELECTION_LASTS = timedelta(days=7)
# Among this many labelled students, one course's day or a few more scores change little. Working
# on them all for each course would make a refresh grow with the square of the site.
_MANY = 500
_FIT_LASTS = timedelta(hours=1)
_SELECTION_BEARS_CHANGE_FOR, _BEARABLE_CHANGE = timedelta(days=1), 0.2

_Scores = dict[str, dict[str, float]]  # by learner and dimension


@dataclass(frozen=True)
class Classifiers:
    verdicts: dict[str, Verdict]
    models: dict[str, Model]  # of the dimensions whose verdict lets them serve
    scores_version: object
    fitted_at: datetime


_fitted: WeakKeyDictionary[Site, dict[int, Classifiers]] = WeakKeyDictionary()  # by platform


def classifiers_for(site: Site, platform_id: int, course_id: int, own: Behaviour) -> Classifiers:
    """Fitted anew whenever a score has come or gone."""
    kept, now = _fitted.setdefault(site, {}), site.now()
    with site.database.read() as session:
        version = _scores_version(session, platform_id)
        last = kept.pop(platform_id, None)
        if last and last.scores_version == version and now - last.fitted_at < _FIT_LASTS:
            return kept.setdefault(platform_id, last)
        scores = scores_by_course(session, platform_id)
        examples = examples_of(str(course_id), own, scores.pop(course_id, {}))
        sets = selection.labelled_sets([*_stored_examples(session, scores), *examples])
    verdicts = _verdicts(site, platform_id, sets)
    fitted = Classifiers(verdicts, serving_models(sets, verdicts), version, now)
    if _are_many(sets):
        kept[platform_id] = fitted
    return fitted


def _given(session: Session, platform_id: int) -> Select[StyleScore]:
    courses = select(Course.id, Course.features_off).join(Deployment)
    scored = courses.where(
        Deployment.platform_id == platform_id,
        select(StyleScore).where(StyleScore.course_id == Course.id).exists(),
    )
    usable = [course for course, off in session.execute(scored) if Feature.STYLES not in off]
    return select(StyleScore).where(
        StyleScore.course_id.in_(usable), StyleScore.origin != Origin.CORRECTION
    )


def _scores_version(session: Session, platform_id: int) -> tuple[Any, ...]:
    """Every course's analysis asks, so it joins nothing. Opting out deletes scores too."""
    totals = (func.count(), func.sum(StyleScore.person_id), func.max(StyleScore.given_at))
    return tuple(session.execute(_given(session, platform_id).with_only_columns(*totals)).one())


def scores_by_course(session: Session, platform_id: int) -> dict[int, _Scores]:
    scores: dict[int, _Scores] = defaultdict(lambda: defaultdict(dict))
    given = _given(session, platform_id).join(Membership).where(IS_ANALYSED)
    rows = session.execute(given.with_only_columns(StyleScore.__table__))
    preferred = list(Origin).index
    for one in sorted(rows, key=lambda row: preferred(row.origin)):
        scores[one.course_id][str(one.person_id)].setdefault(one.dimension, one.score)
    return scores


def _stored_examples(session: Session, scores: dict[int, _Scores]) -> list[Example]:
    has_scores = select(StyleScore).where(
        StyleScore.course_id == StyleProfile.course_id,
        StyleScore.person_id == StyleProfile.person_id,
    )
    profiles = select(StyleProfile.course_id, StyleProfile.person_id, StyleProfile.features).where(
        StyleProfile.course_id.in_(scores), has_scores.exists()
    )
    return [
        Example(str(course), str(person), values, scores[course][str(person)])
        for course, person, values in session.execute(profiles)
        if values and str(person) in scores[course]
    ]


def _verdicts(site: Site, platform_id: int, sets: Sequence[Labelled]) -> dict[str, Verdict]:
    if not sets:
        return {}
    described = [(one.dimensions, one.labels.tolist(), one.courses.tolist()) for one in sets]
    digest = sha256(json.dumps(described).encode()).hexdigest()
    with site.database.read() as session:
        last = session.get(StyleSelection, platform_id)
    if last and (age := site.now() - last.made_at) < _SELECTION_LASTS:
        verdicts = {name: Verdict.model_validate(one) for name, one in last.verdicts.items()}
        bearable = age < _SELECTION_BEARS_CHANGE_FOR and _changed_little(sets, verdicts)
        if last.labels_digest == digest or bearable:
            return verdicts

    verdicts = selection.select(sets)
    stored = {name: verdict.model_dump() for name, verdict in verdicts.items()}
    columns = {"labels_digest": digest, "made_at": site.now(), "verdicts": stored}
    with site.database.write() as session:
        find_or_add(session, StyleSelection, {"platform_id": platform_id}, columns)
        session.merge(StyleSelection(platform_id=platform_id, **columns))
    return verdicts


def _are_many(sets: Sequence[Labelled]) -> bool:
    return any(len(students.labels) >= _MANY for students in sets)


def _changed_little(sets: Sequence[Labelled], verdicts: dict[str, Verdict]) -> bool:
    now = {name: len(students.labels) for students in sets for name in students.dimensions}
    then = {name: verdict.survey.rows + verdict.tested_on for name, verdict in verdicts.items()}
    return (
        _are_many(sets)
        and now.keys() == then.keys()
        and all(abs(now[name] - then[name]) <= _BEARABLE_CHANGE * then[name] for name in now)
    )
