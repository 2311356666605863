"""The service ran on after its backup, and then was lost."""

from dataclasses import replace
from datetime import timedelta

import pytest

from courselight.practice.reminding import Choice
from courselight.services.backups.aftermath import HeldBack
from courselight.services.backups.restoring import restore
from courselight.services.backups.saving import back_up
from courselight.services.grades.columns import send_again
from courselight.services.jobs import leases
from courselight.services.outbox.letters import Letter
from courselight.services.outbox.posting import post
from courselight.services.reminders.subscriptions import choice_of
from courselight.services.warnings.digests import digest_key
from courselight.services.warnings.timing import monday_of
from courselight.store.database import Database
from courselight.store.tables.follow_ups import ListPreference
from courselight.store.tables.grades import GradeColumn, Score
from courselight.store.tables.outbox import Delivery, OutgoingMessage
from courselight.store.tables.reminders import Subscription
from courselight.store.tables.retention import DeletionNotice
from courselight.store.tables.sessions import LaunchSession
from tests.support.clients import session_token
from tests.support.factories import rows, stored
from tests.support.jobs import queue_job
from tests.support.practising import answer_rightly, fill_unshuffled
from tests.support.quizzes import RIGHT, Classroom


@pytest.fixture
def lose_and_restore(site, clock, tmp_path, new_database):
    settings = site.settings.model_copy(
        update={"database_url": new_database(site.database.engine.name)}
    )
    restored = replace(site, settings=settings, database=Database(settings.database))

    def run():
        back_up(site.settings, tmp_path / "backup.zip", now=clock)
        clock.advance(hours=5)
        return restored, restore(settings, tmp_path / "backup.zip", now=clock)[1]

    yield run
    restored.database.close()


def write_to(site, viewer, key):
    with site.database.write() as session:
        to = {"course_id": viewer.course.id, "recipient_id": viewer.person_id}
        return post(site, session, Letter("Hello", "Hello"), key=key, **to)


def test_no_message_goes_twice_no_session_returns_and_jobs_run_again(site, lose_and_restore):
    room = Classroom(site)
    student, key = room.person(), {"course_id": room.course.id, "language": "en"}
    queue_job(site, "tidy_up")
    running = leases.claim_next(site)
    write_to(site, student, "waiting")
    session_token(site, student.membership)
    stored(site, DeletionNotice(course_id=room.course.id, delete_at=site.now()))
    stored(site, ListPreference(**key, person_id=room.teacher.person_id, size=5, digest=True))
    chosen = vars(Choice(reminders=True)) | {"chosen_at": site.now(), "known_arrival": 0}
    stored(site, Subscription(**key, person_id=student.person_id, **chosen))

    restored, held = lose_and_restore()

    assert held == HeldBack(messages=1)
    assert rows(restored, OutgoingMessage, key="waiting")[0].delivery is Delivery.UNCERTAIN
    monday = monday_of(room.course, site.now())
    assert write_to(restored, room.teacher, digest_key(monday)) is None
    assert write_to(restored, room.teacher, digest_key(monday + timedelta(weeks=1)))
    (reader,) = rows(restored, Subscription)
    evening = site.now().replace(hour=reader.hour)
    assert not choice_of(reader).is_time(evening, reader.written_on)
    assert choice_of(reader).is_time(evening + timedelta(days=3), reader.written_on)
    assert not rows(restored, LaunchSession)
    assert not rows(restored, DeletionNotice)
    again = leases.claim_next(restored)
    assert (again.id, again.attempts) == (running.id, 1)


def test_a_grade_that_was_on_its_way_waits_for_the_instructor(site, clock, lose_and_restore):
    def column(room, label, target="practice", sent=50):
        added = stored(site, GradeColumn(course_id=room.course.id, target=target, label=label))
        score = {"person_id": room.person().person_id, "value": 50, "sent_value": sent}
        stored(site, Score(column_id=added.id, **score))

    room, busy = Classroom(site), Classroom(site)
    running, over = room.exam(), room.exam()
    room.sit(room.person(), over, RIGHT)
    clock.advance(hours=2)
    room.sit(room.person(), running, RIGHT, finish=False)
    fill_unshuffled(site, busy.course, 1)
    answer_rightly(site, busy.person().membership, 1)
    column(room, "settled")
    column(room, "finished exam", f"quiz/{over}")
    column(room, "unsent", "practice/topic", sent=40)
    column(room, "running exam", f"quiz/{running}")
    column(busy, "not yet counted")

    restored, held = lose_and_restore()

    assert held == HeldBack(grade_columns=3)
    assert {one.label for one in rows(restored, GradeColumn, error=None)} == {
        "settled",
        "finished exam",
    }
    send_again(restored, room.teacher)
    assert not any(one.error for one in rows(restored, GradeColumn, course_id=room.course.id))
