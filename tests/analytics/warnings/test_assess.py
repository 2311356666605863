import json
from dataclasses import replace
from datetime import timedelta

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from sklearn.metrics import roc_auc_score

from courselight.analytics.warnings.assess import ASSESSED, assess
from courselight.analytics.warnings.attempts import with_earlier_attempts
from courselight.analytics.warnings.examples import examples_at
from courselight.analytics.warnings.features import FEATURES, TOPICS
from courselight.analytics.warnings.model import load_base_model
from courselight.analytics.warnings.reasons import describe
from courselight.analytics.warnings.sequences import CHANNELS
from courselight.records.course_records import CourseRecords
from courselight.records.schemas import TIME
from tests.analytics.warnings.simulated import day, simulate, together, with_learner

COURSE = simulate()
MODEL = load_base_model(None)
EVERY_MEMBER = replace(MODEL, shares={"linear": 0.3, "trees": 0.3, "dnna": 0.4})


def on(number, records=COURSE, model=MODEL, **options):
    return assess(records, {"C": day(number)}, model, **options)


def row(risks, learner):
    return risks.row(by_predicate=pl.col("learner") == learner, named=True)


def words(risks, learner):
    return [describe(reason) for reason in json.loads(row(risks, learner)["reasons"])]


def changed(records=COURSE, **changes):
    return replace(records, **{n: change(getattr(records, n)) for n, change in changes.items()})


@pytest.mark.parametrize("number", [0, 5, 15, 29.5, 60])
def test_changing_anything_after_a_day_changes_no_prediction_for_it(number):
    now, other = day(number), simulate(seed=1)
    unmarked = pl.col("graded_at") >= now
    past = changed(
        activity=lambda rows: rows.filter(pl.col("day") < now.date()),
        submissions=lambda rows: rows.filter(pl.col("submitted_at") < now).with_columns(
            pl.when(~unmarked).then(pl.col("score", "graded_at", "released_at")).name.keep()
        ),
        enrolments=lambda rows: rows.with_columns(outcome=pl.lit(None, pl.String)),
    )
    another_future = changed(
        activity=lambda _: pl.concat(
            [past.activity, other.activity.filter(pl.col("day") >= now.date())]
        ),
        submissions=lambda rows: pl.concat(
            [
                rows.filter(pl.col("submitted_at") < now).with_columns(
                    score=pl.when(unmarked).then(100 - pl.col("score")).otherwise("score")
                ),
                other.submissions.filter(pl.col("submitted_at") >= now),
            ]
        ),
        enrolments=lambda _: other.enrolments.with_columns(
            left_at=now + timedelta(seconds=1),
            last_access_at=now + timedelta(days=3),
            attempt_ended_at=now + timedelta(seconds=1),
        ),
    )
    another_future = with_learner(another_future, "later", enrolled_at=now + timedelta(seconds=1))

    risks = on(number, model=EVERY_MEMBER)
    assert_frame_equal(on(number, past, EVERY_MEMBER), risks, check_exact=True)
    assert_frame_equal(on(number, another_future, EVERY_MEMBER), risks, check_exact=True)


@pytest.mark.parametrize("model", [MODEL, EVERY_MEMBER], ids=["shipped", "every member"])
def test_removing_the_top_reason_lowers_a_risk_more_than_removing_another(model):
    """A topic is removed by giving the learner the class's median on all its inputs."""
    features = examples_at(COURSE, {"C": day(50)}, weeks=True)
    logits, drops = model.logits(features), {}
    for topic in set(TOPICS) - {"context"}:
        ordinary = features.with_columns(
            *(pl.col(one.name).median() for one in FEATURES if one.topic == topic),
            *(pl.col(one.column) * 0 for one in CHANNELS if one.topic == topic),
        )
        drops[topic] = logits - model.logits(ordinary)
    weights = model.contributions(features).round(3)
    top, at_random = [], []
    for learner, reasons in enumerate(map(json.loads, on(50, model=model)["reasons"])):
        if reasons:
            topic = TOPICS[list(weights[learner]).index(reasons[0]["weight"])]
            top.append(drops[topic][learner])
            at_random.append(np.mean([drop[learner] for drop in drops.values()]))

    assert len(top) > 15
    assert np.mean(top) > 2 * np.mean(at_random) > 0
    assert np.mean(np.greater(top, at_random)) > 0.8


def test_neither_row_order_nor_other_courses_change_a_prediction():
    both = together(simulate("B", seed=2), COURSE)
    shuffle = lambda rows: rows.sample(fraction=1, shuffle=True, seed=0)  # noqa: E731
    both = changed(both, activity=shuffle, enrolments=shuffle, submissions=shuffle)

    risks = assess(both, {"B": day(20), "C": day(40)}, MODEL)

    assert_frame_equal(risks.filter(course="C"), on(40), check_exact=True)


def test_those_who_left_are_out_of_the_list_and_the_class_figures():
    gone = pl.col("learner") < "s010"
    left = changed(enrolments=lambda rows: rows.with_columns(left_at=pl.when(gone).then(day(30))))

    assert_frame_equal(on(40, left), on(40, changed(enrolments=lambda rows: rows.filter(~gone))))
    assert on(29, left).height == 60


NO_TEXT = pl.lit(None, pl.String)
SOURCES = {
    "everything": {},
    "counts alone": {
        "activity": lambda rows: rows.with_columns(item=NO_TEXT, kind=NO_TEXT),
        "submissions": pl.DataFrame.clear,
    },
    "unknown kinds": {"activity": lambda rows: rows.with_columns(kind=pl.lit("hologram"))},
    "no clicks": {"activity": pl.DataFrame.clear},
    "no list of assessments": {"assessments": pl.DataFrame.clear},
    "no dates": {"courses": lambda rows: rows.with_columns(pl.col("start", "end").shift())},
}


@pytest.mark.parametrize("source", SOURCES)
def test_any_source_ranks_learners_and_a_missing_one_raises_no_alarm(source):
    risks = on(50, changed(**SOURCES[source]))

    assert risks.schema == ASSESSED
    assert roc_auc_score(COURSE.enrolments["outcome"] == "fail", risks["risk"]) > 0.8
    assert risks["risk"].mean() < on(50)["risk"].mean() + 0.1


@pytest.mark.parametrize(
    ("lost", "claims"), [("activity", "active|_days|unopened|no_"), ("submissions", "work|marks")]
)
def test_a_missing_source_is_never_given_as_a_reason(lost, claims):
    assert on(50)["reasons"].str.contains(claims).any()
    assert not on(50, changed(**{lost: pl.DataFrame.clear}))["reasons"].str.contains(claims).any()


@pytest.mark.parametrize(
    ("records", "number"),
    [(CourseRecords(COURSE.courses, COURSE.enrolments), 50), (COURSE, 3), (COURSE, -10)],
)
def test_with_nothing_to_go_on_everyone_has_a_risk_and_too_little_data(records, number):
    risks = on(number, records)

    assert risks["risk"].is_between(0, 1).sum() == 60
    assert not risks["enough_data"].any()
    assert words(risks, "s000") == ["Too little data to judge yet"]


def test_no_course_or_no_learner_gives_no_rows():
    assert_frame_equal(assess(COURSE, {}, MODEL), ASSESSED.to_frame())
    assert_frame_equal(on(9, changed(enrolments=pl.DataFrame.clear)), ASSESSED.to_frame())


def test_a_class_of_one_is_judged_without_class_figures():
    alone = with_learner(changed(enrolments=pl.DataFrame.clear), "solo", active_on=range(10))

    assert words(on(40, alone), "solo") == ["No activity for 30 days"]


@pytest.mark.parametrize("declared", [True, False])
def test_a_fortnight_off_raises_no_alarm(declared):
    off = [day(number).date() for number in range(28, 42)]
    course = changed(
        activity=lambda rows: rows.filter(~pl.col("day").is_in(off)),
        courses=lambda rows: rows.with_columns(holidays=off if declared else pl.col("holidays")),
        submissions=pl.DataFrame.clear,
    )
    course = with_learner(course, "bookworm", active_on=range(42))
    before, after = on(28, course), on(42, course)

    assert (after["risk"] - before["risk"]).max() < 0.05
    assert not after.filter(before["reasons"] == "[]")["reasons"].str.contains("inactive").any()


def with_last_access(number, off=()):
    """The course as a connection without clicks gives it on that day."""
    days = COURSE.activity.filter(pl.col("day") < day(number).date(), ~pl.col("day").is_in(off))
    visits = days.group_by("learner").agg(last_access_at=pl.max("day").cast(TIME))
    return changed(
        activity=pl.DataFrame.clear, enrolments=lambda rows: rows.update(visits, "learner")
    )


def test_marks_and_last_access_alone_find_a_learner_who_stopped_coming():
    course = with_last_access(50)
    last_access = pl.when(learner="s000").then(day(29)).otherwise("last_access_at")
    gone = changed(course, enrolments=lambda rows: rows.with_columns(last_access_at=last_access))
    before, after = on(50, course, live=True), on(50, gone, live=True)

    assert roc_auc_score(COURSE.enrolments["outcome"] == "fail", before["risk"]) > 0.8
    assert row(after, "s000")["risk"] > row(before, "s000")["risk"] + 0.05
    assert "No activity for 21 days" in words(after, "s000")


def test_a_visit_that_only_the_roster_knows_of_ends_a_silence():
    course = with_learner(COURSE, "reader")
    seen = changed(course, enrolments=lambda rows: rows.with_columns(last_access_at=day(49)))

    assert "No activity recorded in this course" in words(on(50, course, live=True), "reader")
    assert not any("No activity" in text for text in words(on(50, seen, live=True), "reader"))


def test_last_access_is_ignored_in_a_replay_where_it_would_tell_who_never_came_back():
    assert_frame_equal(on(50, with_last_access(30)), on(50, changed(activity=pl.DataFrame.clear)))


def test_an_undeclared_holiday_raises_no_alarm_from_last_access_alone():
    off = [day(number).date() for number in range(28, 42)]
    before, after = (
        on(
            number,
            changed(with_last_access(number, off), submissions=pl.DataFrame.clear),
            live=True,
        )
        for number in (28, 42)
    )

    assert (after["risk"] - before["risk"]).max() < 0.05


def test_only_an_earlier_run_of_the_same_series_that_was_not_passed_raises_a_risk():
    course = simulate(series="S")

    def after(series, days_before):
        past = simulate("P", series=series)
        earlier = pl.col("start", "end") - timedelta(days=days_before)
        past = changed(past, courses=lambda rows: rows.with_columns(earlier))
        return on(30, with_earlier_attempts(course, past))["risk"]

    alone, failed = on(30, course)["risk"], course.enrolments["outcome"] == "fail"
    assert (after("S", 365) > alone).equals(failed)
    assert after("another", 365).equals(alone)
    assert after("S", 10).equals(alone)  # that run is not over yet


def test_a_late_joiner_is_judged_on_their_own_time():
    course = with_learner(COURSE, "late", enrolled_at=day(38), active_on=range(38, 50))
    course = with_learner(course, "absent", active_on=range(38, 50))
    course = with_learner(course, "new", enrolled_at=day(48))
    risks = on(50, course)

    assert row(risks, "late")["risk"] < risks["risk"].median()
    assert not any("missing" in reason or "Active" in reason for reason in words(risks, "late"))
    assert "3 of 3 assessments missing" in words(risks, "absent")
    assert words(risks, "new") == ["Too little data to judge yet"]
    assert row(risks, "new")["risk"] < 0.5


def test_reasons_quote_what_happened_strongest_first():
    risks = on(45, with_learner(COURSE, "gone", active_on=range(33)))

    assert {"No activity for 12 days", "3 of 3 assessments missing"} <= set(words(risks, "gone"))
    for reasons in map(json.loads, risks["reasons"]):
        weights = [reason["weight"] for reason in reasons]
        assert weights == sorted(weights, reverse=True)
        assert all(weight > 0 for weight in weights)


def test_quoted_active_days_can_be_counted_from_the_records():
    fortnight = COURSE.activity.filter(pl.col("day").is_between(day(31).date(), day(44).date()))
    counted = {name: fortnight.filter(learner=name)["day"].n_unique() for name in on(45)["learner"]}
    median = pl.Series(list(counted.values())).median()

    quoted = {
        learner: reason["facts"]
        for learner, reasons in on(45).select("learner", "reasons").rows()
        for reason in json.loads(reasons)
        if reason["code"] == "few_recent_days"
    }

    assert quoted
    for learner, facts in quoted.items():
        assert facts == {"active": counted[learner], "days": 14, "median": median}
        assert facts["active"] < median


def test_work_that_hardly_anyone_hands_in_is_not_missing():
    optional = (pl.col("assessment") == "0") & (pl.col("learner") > "s005")
    course = with_learner(changed(submissions=lambda rows: rows.filter(~optional)), "idle")

    assert "2 of 2 assessments missing" in words(on(45, course), "idle")


def test_a_mark_reason_says_whether_the_student_has_seen_the_marks():
    hidden = changed(submissions=lambda rows: rows.with_columns(released_at=day(80)))

    assert on(50)["reasons"].str.contains('"released":true').any()
    assert on(50, hidden)["reasons"].str.contains('"released":false').any()
    assert not on(50, hidden)["reasons"].str.contains('"released":true').any()


def test_live_records_count_this_mornings_visit():
    course = with_learner(COURSE, "back", active_on=[*range(20), 45])

    assert "No activity for 25 days" in words(on(45.5, course), "back")
    assert not any("No activity" in text for text in words(on(45.5, course, live=True), "back"))


def test_days_are_cut_in_the_courses_zone():
    course = with_learner(COURSE, "gone", active_on=range(20))
    east = changed(course, courses=lambda rows: rows.with_columns(timezone=pl.lit("Asia/Tokyo")))

    assert "No activity for 25 days" in words(on(45.9, course), "gone")
    assert "No activity for 26 days" in words(on(45.9, east), "gone")
