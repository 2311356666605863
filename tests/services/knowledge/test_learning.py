from datetime import date, timedelta

import pytest
from sqlalchemy import delete, select, update

from courselight.analytics.knowledge.graph import ConceptClass
from courselight.roles import Role
from courselight.services.history.bundle_import import import_bundle
from courselight.services.knowledge import editing
from courselight.services.knowledge.items import count_openers
from courselight.services.knowledge.overview import flagged_students, overview
from courselight.services.knowledge.path import PathBasis, unopened_on_path
from courselight.store.tables.activity import Source
from courselight.store.tables.courses import Membership
from courselight.store.tables.knowledge import CourseMap, PathFlag
from tests.support.factories import enrol, make_deployment, viewer_of
from tests.support.knowledge import SimulatedTerms, refresh_maps
from tests.support.site import sqlite_only


@pytest.fixture
def terms(site, tmp_path):
    return SimulatedTerms(site, tmp_path / "bundle", students=100, weeks=10, weeks_in=9)


def teacher_of(site, course, role=Role.INSTRUCTOR, **columns):
    return viewer_of(site, enrol(site, course, role, **columns))


def test_a_map_moves_from_no_history_to_its_cluster_to_its_series(site, terms, clock):
    teacher = teacher_of(site, terms.add("statistics"))
    seen = []
    for finished in (None, "biology-past-1", "statistics-past-1"):
        if finished:
            clock.advance(minutes=1)
            terms.add(finished)
        refresh_maps(site)
        found = overview(site, teacher)
        seen.append(
            (found.basis.kind, [run.title for run in found.basis.runs], bool(found.flagged))
        )

    assert seen == [
        ("no_history", [], False),
        ("cluster", ["Cell Biology"], True),
        ("series", ["Introduction to Statistics"], True),
    ]
    assert (found.this_class.weeks_over, len(found.lesson.weeks)) == (9, 10)
    assert refresh_maps(site) == 0

    furthest = flagged_students(site, teacher).rows[0]
    with site.database.read() as session:
        steps = unopened_on_path(session, teacher.course, furthest.person_id, site.now())
        openers = count_openers(session, teacher.course.id, date.max)
        assert session.get(CourseMap, teacher.course.id).openers == openers
    assert {step.basis for step in steps} == {PathBasis.PASSED}


@sqlite_only
def test_nothing_is_learnt_from_another_platform_a_running_course_or_the_future(site, tmp_path):
    terms = SimulatedTerms(site, tmp_path / "bundle", students=12, weeks=4, weeks_in=2)
    terms.add("statistics-past-1", make_deployment(site))
    terms.add("biology")
    running = terms.add("statistics")
    elsewhere = make_deployment(site)
    finished = terms.add("biology-past-1", elsewhere)
    then = finished.ends_at - timedelta(weeks=2)
    replayed = terms.add("statistics-past-1", elsewhere, replayed_at=then)
    refresh_maps(site)

    for course in (running, replayed, finished):
        assert overview(site, teacher_of(site, course)).basis.kind == "no_history"


@sqlite_only
def test_a_concepts_class_enters_the_structural_model_of_an_imported_term(site, terms):
    import_bundle(site, terms.deployment.platform_id, terms.folder, print)
    teacher = teacher_of(site, terms.add("statistics"))
    refresh_maps(site)
    key = "section:Week 4: Random variables"
    editing.change_concept(site, teacher, key, "Random variables", ConceptClass.DIFFICULTY)
    refresh_maps(site)

    paths = overview(site, teacher).lesson.key_intervals[-1].tested_paths
    assert {("key_point", "quiz"), ("difficulty", "quiz"), ("quiz", "result")} <= set(paths)


def test_flags_show_only_students_in_sight_and_go_with_their_source(site, terms):
    terms.add("statistics-past-1")
    course = terms.add("statistics")
    refresh_maps(site)
    flags = select(PathFlag.person_id).filter_by(course_id=course.id)
    with site.database.write() as session:
        theirs, gone, *_others = session.scalars(flags).all()
        for person_id, left_at in ((theirs, None), (gone, site.now())):
            member = update(Membership).filter_by(person_id=person_id)
            session.execute(member.values(groups=["a"], left_at=left_at))
    assistant = teacher_of(site, course, Role.ASSISTANT, groups=["a"], limited_to_groups=True)

    assert [one.person_id for one in flagged_students(site, assistant).rows] == [theirs]
    assert overview(site, assistant).flagged == 1

    with site.database.write() as session:
        session.execute(delete(Source).filter_by(course_id=course.id))
    assert flagged_students(site, assistant).rows == []
    refresh_maps(site)
    with site.database.read() as session:
        assert session.scalars(flags).all() == []
