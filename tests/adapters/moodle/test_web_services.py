import json
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from werkzeug import Request, Response

from courselight.adapters.interface import pages_of
from courselight.adapters.moodle.web_services import course as course_module
from courselight.adapters.moodle.web_services import ration, traces
from courselight.adapters.moodle.web_services.adapter import WebServicesAdapter
from courselight.adapters.moodle.web_services.client import Client
from courselight.adapters.moodle.web_services.course import MoodleCourse
from courselight.adapters.moodle.web_services.gradebook import course_total
from courselight.adapters.moodle.web_services.needs import Function
from courselight.errors import LastingError, PassingError
from courselight.records.periods import Period
from courselight.records.streams import Stream
from courselight.roles import Role
from courselight.store.tables.activity import Submission
from courselight.store.tables.courses import Person
from tests.adapters.contract import AdapterContract, Subject
from tests.support import moodle as fake
from tests.support.moodle import COURSE, ESSAY, EXAM_MARKS, OUR_MARKS, QUIZ, TOKEN, WINDOW, day

EXAM = f"grade-{EXAM_MARKS}"


@pytest.fixture
def moodle(serve):
    return fake.served(serve)


def attempts(synced, task, learner):
    """The day on which each was handed in, its score, and whether the student may see that."""
    synced.sync()
    with synced.site.database.read() as session:
        rows = (
            session.query(Submission)
            .join(Person, Person.id == Submission.person_id)
            .filter(Submission.assessment == str(task), Person.lms_id == str(learner))
            .order_by(Submission.submitted_at)
        )
        return [((r.submitted_at - fake.START).days, r.score, bool(r.released_at)) for r in rows]


class TestWebServices(AdapterContract):
    @pytest.fixture
    def subject(self, moodle, monkeypatch):
        monkeypatch.setattr(course_module, "PEOPLE_A_PAGE", 3)
        monkeypatch.setattr(traces, "DISCUSSIONS_A_PAGE", 2)

        def post(learner, at):
            moodle.visits[int(learner)] = int(at.timestamp())
            moodle.discussions[1].append((int(learner), int(at.timestamp())))

        def adapter():
            return WebServicesAdapter(MoodleCourse(Client(moodle.url, TOKEN), COURSE, {OUR_MARKS}))

        essay, quiz = str(ESSAY), str(QUIZ)
        return Subject(
            open=adapter,
            window=WINDOW,
            students={"5", "6", "7", "8"},
            items={str(module) for module in moodle.modules},
            assessments={essay, quiz, EXAM},
            submissions={("5", essay), ("6", essay), ("5", quiz), ("6", quiz), ("7", EXAM)},
            clicks={"5": 3, "6": 1, "7": 1},
            break_down=lambda: setattr(moodle, "token", "another"),
            click=post,
            secrets=[TOKEN],
        )

    def test_roles_and_group_limits_are_what_moodle_enforces(self, moodle, subject):
        people = {int(one.lms_id): one for one in subject.roster().members}
        teacher, tutor = people[fake.TEACHER], people[fake.TUTOR]
        assert (teacher.role, teacher.limited_to_groups) == (Role.INSTRUCTOR, False)
        assert (tutor.role, tutor.limited_to_groups, tutor.groups) == (Role.ASSISTANT, True, ["1"])
        assert people[fake.SUSPENDED].active is False
        assert people[5].last_access_at == fake.START + timedelta(days=30)
        moodle.course["groupmode"] = 2
        assert not any(one.limited_to_groups for one in subject.roster().members)

    def test_a_subsections_activities_stand_where_students_see_them(self, moodle, subject):
        with closing(subject.open()) as adapter:
            [page] = adapter.items(None, WINDOW)
        placed = page.rows.sort("position").select("item", "section").rows()
        assert placed == [(str(module), "Week 1") for module in moodle.modules]

    def test_a_sync_with_nothing_new_makes_eight_calls(self, moodle, synced, clock, monkeypatch):
        monkeypatch.setattr(course_module, "PEOPLE_A_PAGE", 1000)
        synced.sync()
        moodle.calls.clear()
        clock.advance(minutes=30)
        synced.sync()
        assert moodle.calls.total() == 8

    @pytest.mark.parametrize("absent", [Function.ATTEMPTS, Function.ATTEMPTS_BEFORE_5])
    def test_every_quiz_attempt_arrives_from_either_version(self, moodle, synced, absent):
        moodle.functions.remove(absent)
        assert attempts(synced, QUIZ, 5) == [(21, None, False), (22, 60, True)]

    def test_calls_about_one_student_are_rationed_and_catch_up(self, moodle, synced, monkeypatch):
        monkeypatch.setattr(ration, "CALLS_A_SYNC", 1)
        moodle.attempts[6].insert(0, day(19))
        assert attempts(synced, QUIZ, 6) == [(23, 40, True)]
        assert moodle.calls[Function.ATTEMPTS] == moodle.calls[Function.ACTIVITY_COMPLETION] == 1
        assert attempts(synced, QUIZ, 6) == [(19, None, False), (23, 40, True)]
        assert len(attempts(synced, QUIZ, 5)) == 2
        assert moodle.calls[Function.ATTEMPTS] == 2

    def test_a_closed_account_does_not_stop_the_rest(self, moodle, synced):
        moodle.closed_accounts.add(5)
        assert attempts(synced, QUIZ, 5) == [(22, 60, True)]

    def test_a_quiz_that_waits_for_marking_is_not_missing_work(self, moodle, synced, clock):
        moodle.attempts[7] = [day(40)]
        synced.sync()
        clock.advance(days=20)
        assert attempts(synced, QUIZ, 7) == [(40, None, False)]

    @pytest.mark.parametrize(("item", "task"), [(fake.ESSAY_MARKS, ESSAY), (fake.QUIZ_MARKS, QUIZ)])
    def test_hiding_and_releasing_marks_shows_at_the_next_sync(self, moodle, synced, item, task):
        assert attempts(synced, task, 5)[-1][2]
        moodle.hidden.add(item)
        assert not attempts(synced, task, 5)[-1][2]
        moodle.hidden.remove(item)
        assert attempts(synced, task, 5)[-1][2]
        moodle.course["showgrades"] = 0
        assert not attempts(synced, task, 5)[-1][2]

    def test_a_mark_on_paper_is_on_time_and_a_zero_for_nothing_is_missing(self, moodle, synced):
        moodle.marks[fake.ESSAY_MARKS, 7] = (35, day(20))
        assert attempts(synced, ESSAY, 7) == [(14, 70, True)]
        assert attempts(synced, ESSAY, 8) == []

    def test_a_zero_for_work_that_was_only_opened_is_missing_too(self, moodle, synced):
        moodle.hand_ins.append(moodle.hand_in(8, day(15), status="new"))
        assert attempts(synced, ESSAY, 8) == []

    def test_a_zero_for_a_groups_work_arrives_at_the_next_sync(self, moodle, synced):
        moodle.hand_ins.append(moodle.hand_in(0, day(12), groupid=2))
        synced.sync()
        moodle.marks[fake.ESSAY_MARKS, 7] = (0, day(20))
        assert attempts(synced, ESSAY, 7) == [(12, 0, True)]

    def test_marks_go_with_their_activity_and_come_back_with_it(self, moodle, synced):
        before = attempts(synced, QUIZ, 5)
        module = moodle.modules.pop(QUIZ)
        del moodle.grade_items[fake.QUIZ_MARKS]
        assert attempts(synced, QUIZ, 5) == []
        moodle.modules[QUIZ], moodle.grade_items[fake.QUIZ_MARKS] = module, QUIZ
        assert attempts(synced, QUIZ, 5) == before != []

    def test_marks_that_moodle_withholds_for_a_while_are_kept(self, moodle, synced):
        before = attempts(synced, QUIZ, 5)
        moodle.capabilities.remove("mod/quiz:view")
        assert attempts(synced, QUIZ, 5) == before != []

    def test_marks_are_kept_once_every_students_account_is_closed(self, moodle, synced):
        before = attempts(synced, QUIZ, 5)
        moodle.inactive = moodle.closed_accounts = {*fake.STUDENTS, fake.SUSPENDED}
        assert attempts(synced, QUIZ, 5) == before != []

    def test_a_groups_submission_counts_for_each_member(self, moodle, synced, clock):
        synced.sync()
        clock.advance(hours=1)
        moodle.hand_ins.append(moodle.hand_in(0, day(42), groupid=2))
        assert attempts(synced, ESSAY, 7) == [(42, None, False)]

    def test_drafts_are_not_handed_in_and_reopened_work_was(self, moodle, synced):
        moodle.hand_ins[1]["status"] = "draft"
        moodle.hand_ins.append(moodle.hand_in(7, day(20), status="reopened", attemptnumber=1))
        assert attempts(synced, ESSAY, 6) == []
        assert attempts(synced, ESSAY, 7) == [(14, None, False)]

    def test_a_removed_submission_is_gone_by_the_next_day(self, moodle, synced, clock):
        assert attempts(synced, ESSAY, 6)
        del moodle.hand_ins[1]
        clock.advance(days=1)
        assert attempts(synced, ESSAY, 6) == []

    def test_marks_are_read_where_the_report_hides_ranges(self, moodle, synced):
        moodle.show_ranges = False
        assert attempts(synced, ESSAY, 5) == [(13, 80, True)]

    def test_a_past_course_whose_enrolments_ran_out_is_read_once(self, moodle, synced):
        moodle.course["enddate"], moodle.inactive = day(40), set(moodle.enrolled)
        assert attempts(synced, ESSAY, 5) == [(13, 80, True)]
        moodle.calls.clear()
        assert attempts(synced, ESSAY, 5) == [(13, 80, True)]
        assert synced.stored()["assessments"] == synced.subject.assessments
        assert moodle.calls[Function.GRADES] == 2

    def test_videos_are_told_from_other_files(self, subject):
        [page] = subject.pages(Stream.ITEMS)
        assert page.rows.filter(item=str(fake.VIDEO))["kind"].item() == "resource:video"

    def test_posts_and_completions_claim_no_time_as_known(self, synced):
        synced.sync()
        assert synced.freshness().activity_until is None

    @pytest.mark.parametrize(
        ("capability", "named"),
        [
            ("moodle/user:viewdetails", "moodle/user:viewdetails"),
            ("moodle/grade:viewhidden", "moodle/grade:viewhidden"),
            ("mod/quiz:view", "mod/…:view"),
            ("mod/assign:viewgrades", "mod/assign:viewgrades"),
        ],
    )
    def test_a_silent_omission_is_a_gap_and_loses_nobody(self, moodle, synced, capability, named):
        before = synced.sync()
        assert not synced.freshness().sources[0].gaps
        moodle.capabilities.remove(capability)
        after = synced.sync()
        assert (after["students"], after["submissions"]) == (
            before["students"],
            before["submissions"],
        )
        assert named in " ".join(synced.freshness().sources[0].gaps)

    def test_a_reply_that_stops_halfway_lets_nobody_go(self, moodle, synced):
        before = synced.sync()
        cut = Response(iter([b'[{"id": 6, "fulln']), headers={"Content-Length": "900"})
        moodle.mishaps[Function.PEOPLE] = [None, cut]
        with pytest.raises(PassingError):
            synced.sync()
        assert synced.stored() == before


class TestFailures:
    def contents(self, moodle, *mishaps, seconds=5):
        moodle.mishaps[Function.CONTENTS] = list(mishaps)
        with closing(Client(moodle.url, TOKEN, seconds=seconds)) as client:
            return MoodleCourse(client, COURSE).modules

    def test_throttling_is_waited_out(self, moodle):
        assert self.contents(moodle, Response(status=429, headers={"Retry-After": "0"}))

    @pytest.mark.parametrize(
        ("reply", "error", "words"),
        [
            (Response(status=429, headers={"Retry-After": "600"}), PassingError, "busy"),
            (Response(status=503), PassingError, "busy"),
            (Response(status=403), LastingError, "web services are off"),
            (Response(status=303, headers={"Location": "/login"}), LastingError, "issuer"),
            (Response("<html>Back soon</html>"), PassingError, "makes no sense"),
        ],
    )
    def test_only_what_may_pass_is_tried_again_later(self, moodle, reply, error, words):
        with pytest.raises(error, match=words):
            self.contents(moodle, reply)
        assert moodle.calls.total() == 1

    def test_a_reply_that_stalls_times_out(self, moodle):
        def stalling():
            yield b'[{"name": "Week'
            time.sleep(0.5)

        with pytest.raises(PassingError, match="in time"):
            self.contents(moodle, Response(stalling()), seconds=0.1)

    @pytest.mark.parametrize(
        ("sample", "error", "words"),
        [
            ("invalid-token", LastingError, "enter a new one"),
            ("expired-token", LastingError, "has expired"),
            ("course-not-accessible", LastingError, "moodle/course:view"),
            ("bad-course", LastingError, "invalidrecordunknown"),
            ("maintenance", PassingError, "undergoing maintenance"),
        ],
    )
    def test_real_errors_sent_with_200_are_explained(self, moodle, shared, sample, error, words):
        body = (shared / f"samples/moodle/ws/error.{sample}.json").read_bytes()
        with pytest.raises(error, match=words):
            self.contents(moodle, Response(body))


@pytest.fixture
def recorded(shared, serve, moodle):
    """The sample course, from a real Moodle's replies wherever there is one."""

    @Request.application
    def app(request):
        name = request.form["wsfunction"]
        variant = ".all-users" if name == Function.GRADES else ""
        file = shared / f"samples/moodle/ws/{name}{variant}.json"
        if file.exists() and name != Function.PEOPLE:
            return Response(file.read_bytes())
        return Response(json.dumps(moodle.answer(name, request.form)))

    with closing(Client(serve(app), TOKEN)) as client:
        yield MoodleCourse(client, COURSE, own_columns={4, 5})


def test_a_real_moodles_replies_are_understood(recorded):
    window = Period(WINDOW.start, datetime(2027, 1, 3, tzinfo=UTC))
    rows = {
        stream: [
            row
            for page in pages_of(WebServicesAdapter(recorded), stream, None, window)
            for row in page.rows.to_dicts()
        ]
        for stream in list(Stream)[1:]
    }
    due = {row["title"]: int(row["due_at"].timestamp()) for row in rows[Stream.ASSESSMENTS]}
    assert due == {"Lab report 1": 1799132882, "Quiz 1: cells": 1799478482}
    ada = [(r["assessment"], r["score"]) for r in rows[Stream.SUBMISSIONS] if r["learner"] == "5"]
    assert ada == [("11", 88), ("13", None), ("13", 75)]
    assert [row["item"] for row in rows[Stream.ITEMS] if row["visible"] is False] == ["12"]
    assert {"forum:post", "page"} <= {row["kind"] for row in rows[Stream.EVENTS]}


def test_our_column_is_taken_out_of_a_real_course_total(recorded):
    ada = next(report for report in recorded.reports if report.userid == 5)
    assert course_total(ada, ()) == pytest.approx(100 * 103.5 / 120)
    assert course_total(ada, recorded.own_columns) == pytest.approx(100 * 95.5 / 110, abs=0.01)
