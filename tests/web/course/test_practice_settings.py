from datetime import UTC, date, datetime

import pytest

from courselight.analytics.memory.prediction import DEFAULT_WEIGHTS
from courselight.practice.strategies import Strategy
from courselight.roles import Role
from courselight.services.practice.settings import PracticeSettings, practice_settings
from courselight.services.practice.topics import topic_titles
from courselight.store.tables.memory_model import MemoryFit
from tests.support import factories
from tests.support.clients import client_of, text_of
from tests.support.factories import enrol, make_course
from tests.support.practising import answer_rightly, fill_unshuffled


@pytest.fixture
def course(site, clock):
    clock.now = datetime(2030, 3, 4, 12, tzinfo=UTC)
    return make_course(site)


@pytest.fixture
def post(app, site, course):
    client = client_of(app, enrol(site, course, Role.INSTRUCTOR))
    return lambda path="", **fields: client.post(
        f"/courses/{course.id}/practice/settings/{path}", data=fields, follow_redirects=True
    )


def stored(site, course):
    with site.database.read() as session:
        return practice_settings(session, course.id)


def test_a_course_starts_private_and_keeps_what_its_instructor_saves(site, course, post):
    assert stored(site, course) == PracticeSettings(False, False, False, Strategy.MEMORY, 20)

    post(anonymous="on", competition="on", strategy="utility", rest_minutes="5")

    assert stored(site, course) == PracticeSettings(True, False, True, Strategy.UTILITY, 5)
    assert stored(site, make_course(site)) == PracticeSettings()


def test_anonymity_cannot_be_taken_back_once_a_student_relied_on_it(site, clock, course, post):
    fill_unshuffled(site, course, 3)
    answer_rightly(site, enrol(site, course), 1)
    clock.advance(minutes=1)
    post(anonymous="on")
    answer_rightly(site, enrol(site, course, Role.INSTRUCTOR), 1)
    assert post().status_code == 200

    post(anonymous="on")
    answer_rightly(site, enrol(site, course), 1)
    clock.advance(minutes=1)
    post(anonymous="on", competition="on")

    assert "stays anonymous" in text_of(post())
    assert stored(site, course).anonymous


def test_each_topic_has_its_own_next_exam(site, course, post):
    fill_unshuffled(site, course, 1)
    fill_unshuffled(site, course, 1, "Atoms")
    with site.database.read() as session:
        cells, atoms = topic_titles(session, course.id)
    post("exams", title="Final", day="2030-06-01")
    for _ in range(2):
        page = post("exams", title="Midterm", day="2030-04-01", topics=[atoms.key])
    settings = stored(site, course)

    assert "Midterm · Apr 1, 2030 Atoms" in text_of(page)
    assert settings.next_exam(date(2030, 4, 1), atoms.id).title == "Midterm"
    assert settings.next_exam(date(2030, 4, 2), atoms.id).title == "Final"
    assert settings.next_exam(date(2030, 3, 4), cells.id).title == "Final"
    assert settings.next_exam(date(2030, 6, 2)) is None
    post(f"exams/{settings.exams[0].id}/remove")
    assert [exam.title for exam in stored(site, course).exams] == ["Final"]


@pytest.mark.parametrize(
    ("path", "fields", "cause"),
    [
        ("", {"rest_minutes": "0"}, "from 1 to 1440 minutes"),
        ("", {"rest_minutes": "soon"}, "Rest after a wrong answer:"),
        ("exams", {"day": "2030-03-03"}, "has passed"),
        ("exams", {"day": "2300-03-03"}, "looks wrong"),
        ("exams", {"day": "2030-04-01", "topics": "gone"}, "no longer in the course"),
    ],
)
def test_a_wrong_entry_is_named_and_changes_nothing(site, course, post, path, fields, cause):
    reply = post(path, **fields)

    assert (reply.status_code, cause in text_of(reply)) == (400, True)
    assert stored(site, course) == PracticeSettings()


def test_the_page_says_which_model_serves(site, course, post):
    assert "by the standard model" in text_of(post())
    fitted = {"weights": {**DEFAULT_WEIGHTS}, "answers": 1200, "loss": 0.5, "default_loss": 0.6}
    factories.stored(site, MemoryFit(course_id=course.id, fitted_at=site.now(), **fitted))

    assert "fitted to this course's 1,200 answers" in text_of(post())
