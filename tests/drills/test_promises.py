"""The drills' checks must fail when a promise is broken."""

from collections import Counter
from dataclasses import replace

import pytest
from sqlalchemy import update

from courselight.services.outbox.letters import Letter
from courselight.services.outbox.posting import post
from courselight.store.tables.outbox import Delivery, OutgoingMessage
from courselight.store.tables.practice import Memory
from drills import promises
from drills.bad_lms import undelayed
from drills.students import QUESTIONS, Given
from tests.support.factories import enrol, make_course
from tests.support.practising import answer_rightly, fill_unshuffled
from tests.support.site import sqlite_only


@sqlite_only
def test_an_answer_that_is_lost_extra_changed_or_counted_twice_is_noticed(site):
    course = make_course(site)
    fill_unshuffled(site, course, 1)
    answer_rightly(site, enrol(site, course, lms_id="7"), 1)
    given = Given("7", 1, 1, "Prompt Cells 0", "Alpha")
    assert promises.answers_once(site, [given]).kept
    for notes in ([], [given, replace(given, position=2)], [replace(given, option="Beta")]):
        assert not promises.answers_once(site, notes).kept
    with site.database.write() as session:
        session.execute(update(Memory).values(rights=2))
    assert not promises.answers_once(site, [given]).kept


@pytest.mark.parametrize("gradebook", [{}, {"7": 0}, {"7": 100 / QUESTIONS, "8": 1}])
def test_a_grade_that_is_missing_stale_or_unearned_is_noticed(gradebook):
    answers = [("7", "Alpha"), ("7", "Alpha"), ("8", "Beta")]
    earned = promises.earned_grades(Given(who, 1, 1, "Prompt", said) for who, said in answers)
    assert promises.grades_right(earned, {"7": 100 / QUESTIONS}).kept
    assert not promises.grades_right(earned, gradebook).kept


@sqlite_only
def test_a_message_that_goes_twice_or_vanishes_unmarked_is_noticed(site):
    student = enrol(site, make_course(site))
    assert promises.messages_once(site, "ab", Counter("ab")).kept
    assert not promises.messages_once(site, "ab", Counter("abb")).kept
    assert not promises.messages_once(site, "ab", Counter("a")).kept
    with site.database.write() as session:
        whose = {"course_id": student.course_id, "recipient_id": student.person_id}
        post(site, session, Letter("b", ""), key="b", **whose)
        session.execute(update(OutgoingMessage).values(delivery=Delivery.UNCERTAIN))
    assert promises.messages_once(site, "ab", Counter("a")).kept


def test_an_unexplained_error_is_noticed():
    assert not promises.only_clear_refusals(Counter([(500, "The fault is ours.")])).kept


@pytest.mark.parametrize(("waits", "kept"), [([1, 2], True), ([3.5], False), ([1, 1, 9], False)])
def test_a_steady_delay_or_one_long_stall_is_noticed(waits, kept):
    assert undelayed("Sync", [1, 1], {"Hangs": waits}).kept is kept
