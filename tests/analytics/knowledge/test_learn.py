from dataclasses import replace
from datetime import UTC, datetime, timedelta

import numpy as np
import polars as pl
import pytest

from courselight.analytics.knowledge.behaviour import behaviour_of
from courselight.analytics.knowledge.clusters import clusters_of, mix_of, nearest_cluster
from courselight.analytics.knowledge.learn import learn
from courselight.analytics.knowledge.lesson import Stage
from courselight.analytics.knowledge.rule import Keeping, apply_rule, keeping_of
from courselight.records import schemas
from courselight.records.activity_classes import ACTIVITY_CLASSES
from courselight.records.course_records import CourseRecords
from courselight.records.periods import BEGINNING, Period

START = datetime(2026, 2, 2, tzinfo=UTC)
ROUTINE = {0: "page", 1: "page", 3: "forum", 5: "quiz"}  # by weekday


def planted(*, weeks=20, slumps=(), routine=ROUTINE, seed=0, off=(), joined=None, known=None):
    """Of 240 students the first 160 pass. The others do little in the weeks of `slumps`.
    Marks follow from quizzes alone."""
    random = np.random.default_rng(seed)
    student, day = (axis.ravel() for axis in np.indices((240, weeks * 7)))
    slumping = (student >= 160) & np.isin(day // 7 + 1, slumps)
    busy = random.random(day.size) < np.where(slumping, 0.2, 0.85)
    clicks = pl.DataFrame({"learner": student.astype(str), "day": day}).filter(
        busy & np.isin(day % 7, list(routine)) & ~np.isin(day // 7 + 1, off)
    )
    clicks = clicks.with_columns(
        kind=(pl.col("day") % 7).replace_strict(routine, return_dtype=pl.String),
        day=pl.lit(START.date()) + pl.duration(days="day"),
    )
    marks = clicks.group_by("learner").agg(score=(pl.col("kind") == "quiz").sum() * 4)
    end = START + timedelta(weeks=weeks)
    holidays = [START.date() + timedelta(d) for d in range(weeks * 7) if d // 7 + 1 in off]
    course = {"start": START, "end": end, "timezone": "UTC", "holidays": holidays}
    students = [
        {"learner": str(who), "outcome": "pass" if who < 160 else "fail"}
        | {"enrolled_at": joined if who == 239 and joined else START}
        for who in range(240)
    ]
    records = CourseRecords(
        courses=schemas.conform(pl.DataFrame([course]), schemas.COURSES),
        enrolments=schemas.conform(pl.DataFrame(students), schemas.ENROLMENTS),
        activity=schemas.conform(clicks, schemas.ACTIVITY),
        assessments=schemas.conform(pl.DataFrame({"assessment": ["a"]}), schemas.ASSESSMENTS),
        submissions=schemas.conform(
            marks.with_columns(assessment=pl.lit("a")), schemas.SUBMISSIONS
        ),
    )
    return behaviour_of(records, [Period(BEGINNING, known or end)])


def intervals(lesson):
    return [(stage.first, stage.last) for stage in lesson.key_intervals]


@pytest.fixture(scope="module")
def past():
    return planted(slumps=[2, 3, 4, 5, 13, 14, 15, 16])


@pytest.fixture(scope="module")
def lesson(past):
    return learn([past], {})


def test_the_key_intervals_are_the_weeks_in_which_those_who_failed_slumped(lesson):
    assert intervals(lesson) == [(2, 5), (13, 16)]


def test_no_week_is_key_where_the_groups_behave_alike():
    assert [intervals(learn([planted(seed=seed)], {})) for seed in range(5)] == [[]] * 5


def test_the_path_keeps_the_order_of_the_week(lesson):
    assert lesson.key_intervals[0].route == [["resource"], ["interaction"], ["quiz"]]


def test_features_interpret_the_weeks_that_they_tell_the_groups_apart_in(lesson):
    slump, calm = lesson.weeks[2], lesson.weeks[8]

    assert set(slump.interprets) == {"resource", "interaction", "quiz"}
    assert calm.interprets == []


def test_the_structural_model_finds_what_marks_follow_from_in_both_groups(lesson):
    stage = lesson.key_intervals[1]
    for fit, size in ((stage.passed_fit, 160), (stage.others_fit, 80)):
        to_mark = [path.cause for path in fit.paths if path.outcome == "result" and path.p < 0.01]
        assert (to_mark, fit.students) == (["quiz"], size)


@pytest.mark.parametrize(
    ("length", "expected"), [(10, [(1, 2), (7, 8)]), (40, [(3, 10), (25, 32)]), (1, [])]
)
def test_a_lesson_is_stretched_to_any_length(past, length, expected):
    assert intervals(learn([past.stretched_to(np.ones(length, bool))], {})) == expected


def test_holidays_move_the_key_weeks_and_count_for_nobody(past):
    running = planted(weeks=22, off=[7, 8])
    lesson = learn([past.stretched_to(running.teaching)], {})

    assert intervals(lesson) == [(2, 5), (15, 18)]
    assert not keeping_of(running, lesson.weeks).counted[:, 6:8].any()


def test_weeks_before_joining_and_weeks_not_yet_known_are_not_held_against_anyone(lesson):
    running = planted(
        slumps=[2, 3, 4, 5], joined=START + timedelta(weeks=5), known=START + timedelta(weeks=6.5)
    )
    keeping = keeping_of(running, lesson.weeks)
    flagged = apply_rule(keeping, lesson.key_intervals).flagged

    assert not keeping.counted[:, 6:].any()
    assert not flagged[239]
    assert flagged[160:239].mean() > 0.9 > 0.1 > flagged[:160].mean()


def test_a_week_in_which_the_whole_class_was_quiet_is_not_counted(lesson):
    running = planted()
    running.active[:, 3] = 0

    assert not keeping_of(running, lesson.weeks).counted[:, 3].any()


def test_steps_that_this_course_does_not_offer_are_not_asked_for(lesson):
    running = planted(routine=dict.fromkeys(ROUTINE, "page"))
    flagged = apply_rule(keeping_of(running, lesson.weeks), lesson.key_intervals).flagged

    assert flagged.mean() < 0.1


def test_clicks_of_no_known_kind_still_give_key_weeks():
    counts_only = planted(slumps=[2, 3, 4, 5], routine=dict.fromkeys(ROUTINE, "unheard of"))
    lesson = learn([counts_only], {})

    assert intervals(lesson) == [(2, 5)]
    assert (lesson.stages[1].route, lesson.stages[1].passed_fit) == ([], None)


def test_nothing_is_learnt_from_fewer_than_five_who_passed(past):
    assert learn([replace(past, passed=np.arange(240) < 4)], {}) is None


@pytest.mark.parametrize(
    ("weeks", "on_track", "flagged"),
    [
        ("11111111", True, False),
        ("00111111", True, False),  # OR: the second interval is enough
        ("11110011", True, False),
        ("00110011", True, True),
        ("11110000", False, True),  # AND: the first is not
        ("00111000", False, True),
        ("11001000", False, False),
        ("0011", True, True),  # the second is still to come
        ("1000", False, False),
    ],
)
def test_intervals_are_joined_by_or_on_track_and_by_and_otherwise(weeks, on_track, flagged):
    states = np.array([list(weeks.ljust(8, "-"))])
    unused = {"route": [], "days": 0, "kept_by_passed": None, "kept_by_others": None}
    key = [Stage(first=first, last=first + 1, key=True, **unused) for first in (1, 5)]

    verdict = apply_rule(Keeping(states != "-", states == "1"), key)

    assert (verdict.on_track[0], verdict.flagged[0]) == (on_track, flagged)


def test_courses_cluster_by_their_mix_of_activities():
    talk, tests = {0: "forum", 1: "forum", 2: "page"}, {0: "quiz", 1: "quiz", 2: "page"}
    routines = [talk, tests, talk, tests, {0: "wiki"}, tests, {0: "choice"}]
    *finished, like_tests, like_none = (
        mix_of(planted(weeks=3, routine=routine, seed=seed))
        for seed, routine in enumerate(routines)
    )
    mixes = dict(enumerate(finished))
    clusters = clusters_of(mixes)

    assert like_tests[ACTIVITY_CLASSES.index("quiz")] == pytest.approx(2 / 3, abs=0.02)
    assert clusters == [[0, 2], [1, 3], [4]]
    assert sorted(nearest_cluster(like_tests, clusters, mixes)) == [1, 3]
    assert nearest_cluster(like_none, clusters, mixes) == []
