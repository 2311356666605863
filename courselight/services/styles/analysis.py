"""The job that selects methods, reads each student's leanings and stores them for the pages."""

import json
from collections.abc import Sequence
from datetime import timedelta
from hashlib import sha256
from math import isnan

from sqlalchemy import delete, select

from courselight.analytics.styles import selection
from courselight.analytics.styles.groups import similar_students
from courselight.analytics.styles.material import material_mix, suggest
from courselight.analytics.styles.profiles import examples_of, read_course, serving_models
from courselight.analytics.styles.results import Verdict
from courselight.analytics.styles.vocabulary import FEATURES
from courselight.services.access import analysed_students
from courselight.services.courses.locking import lock_course
from courselight.services.features import Feature, course_features
from courselight.services.site import Site
from courselight.services.styles.evidence import gather, labels
from courselight.store.tables.courses import Course, Membership
from courselight.store.tables.styles import StyleProfile, StyleRun, StyleSelection
from courselight.store.upsert import find_or_add

_SELECTION_LASTS = timedelta(days=7)


def analyse_course(site: Site, course_id: int) -> None:
    now = site.now()
    with site.database.read() as session:
        course = session.get_one(Course, course_id)
        if Feature.STYLES not in course_features(session, course):
            return
        platform_id = course.deployment.platform_id
        evidence = gather(session, course_id)
        scores, others = labels(session, platform_id, course_id)

    behaviour = evidence.behaviour
    sets = selection.labelled_sets([*others, *examples_of(str(course_id), behaviour, scores)])
    verdicts = _verdicts(site, platform_id, sets)
    readings = read_course(evidence.learners, behaviour, serving_models(sets, verdicts))
    groups = similar_students({learner: readings[learner] for learner in behaviour.learners})
    suggestions = suggest(evidence.learners, evidence.items, evidence.opened)
    features = {
        learner: [None if isnan(value) else value for value in values]
        for learner, values in zip(behaviour.learners, behaviour.amounts.tolist(), strict=True)
    }
    anyone = next(iter(features.values()), [])
    run = StyleRun(
        course_id=course_id,
        made_at=now,
        measured=[name for name, value in zip(FEATURES, anyone, strict=False) if value is not None],
        material=material_mix([*evidence.items.values(), *evidence.questions]),
        verdicts={name: verdict.model_dump() for name, verdict in verdicts.items()},
    )

    with site.database.write() as session:
        lock_course(session, course_id)
        session.merge(run)
        session.execute(delete(StyleProfile).filter_by(course_id=course_id))
        still_here = session.scalars(
            select(Membership.person_id).where(analysed_students(course_id))
        )
        session.add_all(
            StyleProfile(
                course_id=course_id,
                person_id=int(learner),
                features=features.get(learner, []),
                readings=readings[learner],
                suggestions=suggestions[learner],
                group_number=groups.get(learner),
            )
            for learner in map(str, still_here.all())
            if learner in readings
        )


def _verdicts(
    site: Site, platform_id: int, sets: Sequence[selection.Labelled]
) -> dict[str, Verdict]:
    if not sets:
        return {}
    described = [(one.dimensions, one.labels.tolist(), one.courses.tolist()) for one in sets]
    digest = sha256(json.dumps(described).encode()).hexdigest()
    with site.database.read() as session:
        last = session.get(StyleSelection, platform_id)
    if last and last.labels_digest == digest and site.now() - last.made_at < _SELECTION_LASTS:
        return {name: Verdict.model_validate(stored) for name, stored in last.verdicts.items()}

    verdicts = selection.select(sets)
    stored = {name: verdict.model_dump() for name, verdict in verdicts.items()}
    columns = {"labels_digest": digest, "made_at": site.now(), "verdicts": stored}
    with site.database.write() as session:
        find_or_add(session, StyleSelection, {"platform_id": platform_id}, columns)
        session.merge(StyleSelection(platform_id=platform_id, **columns))
    return verdicts
