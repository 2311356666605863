"""Bringing a course's map up to date. Only workers import this."""

import numpy as np
from sqlalchemy import delete
from sqlalchemy.orm import Session

from courselight.analytics.knowledge.behaviour import Behaviour
from courselight.analytics.knowledge.critical_path import item_weeks
from courselight.analytics.knowledge.learn import class_so_far, learn
from courselight.analytics.knowledge.lesson import Lesson
from courselight.analytics.knowledge.rule import Verdict, apply_rule, keeping_of
from courselight.services.access import analysed_ids
from courselight.services.courses.calendar import course_now
from courselight.services.courses.locking import lock_course
from courselight.services.features import Feature, course_features
from courselight.services.knowledge.basis import (
    BasisKind,
    finished_courses,
    history_version,
    version_of,
    with_versions,
)
from courselight.services.knowledge.graphs import load_graph, save_edits
from courselight.services.knowledge.runs import (
    MOST_CLUSTERED,
    choose_runs,
    finished_behaviour,
    openers_in,
    running_behaviour,
)
from courselight.services.site import Site
from courselight.store.records import load_records
from courselight.store.tables.courses import Course
from courselight.store.tables.knowledge import CourseMap, PathFlag


def map_course(site: Site, course_id: int) -> None:
    """Learn again if anything that the lesson rests on has changed, then apply it to the class."""
    began = site.now()
    with site.database.read() as session:
        course = session.get(Course, course_id)
        if course is None or Feature.WARNINGS not in course_features(session, course):
            return
        now = course_now(site, course)
        finished = finished_courses(session, course.deployment.platform_id)
        # A replayed or ended term learns nothing from what was still to come.
        cut = min(now, course.ends_at or now)
        over = [run for run in finished if run.ends_at and run.ends_at <= cut and run != course]
        alike = [run for run in over if course.series and run.series == course.series]
        earlier = with_versions(session, over[-MOST_CLUSTERED:])
        series = with_versions(session, alike)
        history = history_version(session, finished)
        records = load_records(session, [course_id])
        running = running_behaviour(session, course, records, now, series)
        classes = load_graph(session, course_id)[0].classes_by_name()
        openers = openers_in(records, course.day_of(now))
        stored = session.get(CourseMap, course_id) or CourseMap(course_id=course_id)

    basis, runs = choose_runs(site, running, series, earlier)
    if basis.kind is not BasisKind.SERIES:
        classes = {}  # another subject's "Lecture slides" are not ours
    teaching = running.teaching if running else np.zeros(0, bool)
    sources = [(run.course.id, run.version) for run in runs]
    version = version_of(basis.kind, sources, teaching.tolist(), classes)
    if stored.lesson_version != version:
        loaded = (finished_behaviour(site, run) for run in runs)
        past = [run.stretched_to(teaching) for run in loaded if run]
        learnt = learn(past, classes)
        stored.lesson = learnt.model_dump(mode="json") if learnt else None
        stored.lesson_version = version
        stored.path_items = item_weeks(past) if basis.kind is BasisKind.SERIES else {}

    lesson = Lesson.model_validate(stored.lesson) if stored.lesson else None
    if runs and lesson is None:
        basis.kind = BasisKind.NONE_USABLE
    stored.basis, stored.openers, stored.this_class = basis.model_dump(mode="json"), openers, None
    stored.checked_at, stored.history_version = began, history
    verdict = None
    if running:
        keeping = keeping_of(running, lesson.weeks if lesson else [])
        verdict = apply_rule(keeping, lesson.key_intervals if lesson else [])
        stored.this_class = class_so_far(running, keeping).model_dump(mode="json")

    with site.database.write() as session:
        lock_course(session, course_id)
        session.merge(stored)
        session.execute(delete(PathFlag).filter_by(course_id=course_id))
        if running and verdict:
            _store_flags(session, course_id, running, verdict)
        # A section that changes a little at each sync is still known when it is renamed.
        save_edits(session, course_id, *load_graph(session, course_id))


def _store_flags(session: Session, course_id: int, running: Behaviour, verdict: Verdict) -> None:
    present = set(analysed_ids(session, course_id))
    session.add_all(
        PathFlag(
            course_id=course_id,
            person_id=person_id,
            on_track=bool(verdict.on_track[student]),
            intervals=verdict.intervals[student].tolist(),
        )
        for student, person_id in enumerate(map(int, running.learners))
        if verdict.flagged[student] and person_id in present
    )
