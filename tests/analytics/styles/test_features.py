from datetime import timedelta

import numpy as np
import polars as pl
import pytest

from courselight.analytics.styles.features import TALLY, behaviour, tally_answers, tally_events
from courselight.analytics.styles.habits import read_habits
from courselight.analytics.styles.vocabulary import FEATURES, RULES
from courselight.records import schemas
from courselight.records.activity_classes import STYLE_FEATURES
from tests.support.warnings import START

ITEMS = schemas.conform(pl.DataFrame({"item": ["film"], "kind": ["resource:video"]}), schemas.ITEMS)


def at(minute):
    return START + timedelta(minutes=minute)


def amounts(*clicks):
    rows = [("a", at(minute), item, kind, 1, source) for minute, item, kind, source in clicks]
    columns = ["learner", "time", "item", "kind", "count", "source"]
    events = pl.DataFrame(rows, columns, orient="row")
    return dict(tally_events(events, ITEMS).select("feature", "amount").rows())


def class_of(**counts):
    rows = [(str(who), name, n, n) for name, own in counts.items() for who, n in enumerate(own)]
    return behaviour(pl.DataFrame(rows, TALLY, orient="row"))


def test_every_feature_has_words_a_name_and_a_rule():
    assert tuple(FEATURES) == STYLE_FEATURES
    assert sorted(name for rule in RULES.values() for name in rule) == sorted(FEATURES)


def test_time_on_a_page_is_the_gap_to_the_next_click_of_the_visit():
    clicks = (0, "p", "page", 1), (7, "u", "url", 1), (200, "f", "forum", 1)
    assert amounts(*clicks) == {"content_text_stay": 7, "no_connections_links": 1, "forum_visit": 1}


def test_a_video_is_told_by_its_item_and_counts_once_by_two_routes():
    assert amounts((0, "film", "resource", 1), (0, "film", "resource", 2)) == {"video_pictures": 1}


def test_time_on_questions_follows_their_tag_and_ignores_a_long_pause():
    rows = [("a", 1, at(0), at(end), tag) for end, tag in [(2, "facts"), (60, "concepts")]]
    columns = ["learner", "session", "started_at", "answered_at", "focus"]
    tally = tally_answers(pl.DataFrame(rows, columns, orient="row"))
    assert dict(tally.select("feature", "amount").rows()) == {"ques_facts": 2, "ques_concepts": 5}


def test_a_feature_that_the_course_lacks_is_missing_and_not_zero():
    course = class_of(forum_visit=[20, 30, 40, 50, 60])
    assert np.isfinite(course.amounts).sum(axis=1).tolist() == [1] * 5
    assert {reading.leaning for reading in read_habits(course, "visual_verbal")} == {None}


def test_fewer_than_five_active_students_are_not_compared():
    assert class_of(forum_visit=[19, 30, 40, 50, 60]).learners == []


def test_habits_follow_the_mix_of_activity_and_not_its_amount():
    course = class_of(
        video_pictures=[18, 30, 100, 30, 100], content_text_stay=[2, 10, 100, 90, 900]
    )
    readings = read_habits(course, "visual_verbal")
    assert [one.leaning for one in readings] == pytest.approx([-0.8, -0.4, 0, 0.4, 0.8])
    assert (
        "Opening videos and pictures: more than the class (towards Visual)" in readings[0].reasons
    )
