"""The job that reads each student's leanings and stores them for the pages."""

from math import isnan

from sqlalchemy import delete

from courselight.analytics.styles.groups import similar_students
from courselight.analytics.styles.material import material_mix, suggest
from courselight.analytics.styles.profiles import read_course
from courselight.analytics.styles.vocabulary import FEATURES
from courselight.services.access import analysed_ids
from courselight.services.courses.locking import lock_course
from courselight.services.features import Feature, course_features
from courselight.services.site import Site
from courselight.services.styles.classifiers import classifiers_for
from courselight.services.styles.evidence import gather
from courselight.store.tables.courses import Course
from courselight.store.tables.styles import StyleProfile, StyleRun


def analyse_course(site: Site, course_id: int) -> None:
    now = site.now()
    with site.database.read() as session:
        course = session.get_one(Course, course_id)
        if Feature.STYLES not in course_features(session, course):
            return
        platform_id = course.deployment.platform_id
        evidence = gather(session, course_id)

    behaviour = evidence.behaviour
    classifiers = classifiers_for(site, platform_id, course_id, behaviour)
    readings = read_course(evidence.learners, behaviour, classifiers.models)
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
        verdicts={name: verdict.model_dump() for name, verdict in classifiers.verdicts.items()},
    )

    with site.database.write() as session:
        lock_course(session, course_id)
        session.merge(run)
        session.execute(delete(StyleProfile).filter_by(course_id=course_id))
        still_here = analysed_ids(session, course_id)
        session.add_all(
            StyleProfile(
                course_id=course_id,
                person_id=int(learner),
                features=features.get(learner, []),
                readings=readings[learner],
                suggestions=suggestions[learner],
                group_number=groups.get(learner),
            )
            for learner in map(str, still_here)
            if learner in readings
        )
