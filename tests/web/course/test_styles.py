from datetime import timedelta
from io import BytesIO

import pytest

from courselight.analytics.styles.results import Push, Reading
from courselight.roles import Role
from courselight.services.practice.answering import answer
from courselight.services.practice.settings import PracticeSettings, save_practice_settings
from courselight.services.practice.starting import start_session
from courselight.services.styles import classifiers
from courselight.services.styles.analysis import analyse_course
from courselight.services.styles.classifiers import scores_by_course
from courselight.store.tables.activity import Item
from courselight.store.tables.courses import Course, Membership
from courselight.store.tables.platforms import Deployment
from courselight.store.tables.questions import Question
from courselight.store.tables.styles import StyleProfile, StyleRun, StyleScore, StyleSelection
from courselight.web.course.styles.plots import force, place
from tests.support.clients import client_of, page_of, text_of
from tests.support.factories import enrol, make_course, rows, viewer_of
from tests.support.jobs import queue_job, run_due_jobs
from tests.support.practising import fill_unshuffled
from tests.support.site import sqlite_only
from tests.support.styles import SILENT, SKIPPER, score_file, write_habits
from tests.support.warnings import change, connected_course, member


def refresh(site):
    run_due_jobs(site, only=["sync_course"])
    queue_job(site, "refresh_styles")
    return run_due_jobs(site, only=["refresh_styles", "analyse_styles"]).count("analyse_styles")


@pytest.fixture
def course(site, tmp_path):
    write_habits(tmp_path / "bundle")
    course = connected_course(site, tmp_path / "bundle")
    refresh(site)
    return course


def path(course, rest=""):
    return f"/courses/{course.id}/habits/{rest}"


def upload(client, course, text):
    return client.post(path(course, "scores"), data={"file": (BytesIO(text.encode()), "ils.csv")})


def suggestions(client, course):
    section = page_of(client.get(path(course, "mine/"))).find("h2", string="Try next").parent
    return [title.text for title in section.select("li strong")]


def test_a_student_sees_four_scales_with_reasons_and_nobody_else(app, site, course):
    reply = client_of(app, member(site, course, SKIPPER)).get(path(course, "mine/"))
    assert len(page_of(reply).select("svg.scale")) == len(page_of(reply).select("svg.force")) == 4
    assert "Time on texts: less than the class (towards Visual)" in text_of(reply)
    assert "no good evidence" in text_of(reply)
    assert "Fictional" not in reply.text
    silent = client_of(app, member(site, course, SILENT)).get(path(course, "mine/"))
    assert text_of(silent).count("Too little data") == 4


@sqlite_only
def test_style_orders_equal_suggestions_and_hides_none(app, site, course):
    client = client_of(app, member(site, course, SKIPPER))
    for score, order in ("-9", ["Film", "Notes"]), ("9", ["Notes", "Film"]):
        client.post(path(course, "mine/correct"), data={"visual_verbal": score})
        assert suggestions(client, course)[:2] == order
    change(site, Item, {"item": "Notes"}, visible=False)
    assert not {"Notes", "Answers"} & set(suggestions(client, course))


def test_a_students_latest_word_stands_until_they_withdraw_it(app, site, course, clock):
    student = member(site, course, SILENT)
    client = client_of(app, student)

    def after(form, **data):
        clock.advance(minutes=1)
        return text_of(client.post(path(course, f"mine/{form}"), data=data, follow_redirects=True))

    assert "Leans Verbal" in after("questions", download="1", news="1")
    assert "Leans Visual" in after("index", visual_verbal="-7")
    assert "Leans Verbal" in after("correct", visual_verbal="9")
    assert "Choose among the options" in after("index", visual_verbal="13")
    platform_id = rows(site, Deployment)[0].platform_id
    with site.database.read() as session:  # a correction is never learned from
        assert scores_by_course(session, platform_id)[course.id] == {
            str(student.person_id): {"visual_verbal": -7}
        }
    assert "Leans" not in after("withdraw")
    assert not rows(site, StyleScore)


def test_a_bad_file_is_reported_by_row_and_stores_nothing(app, site, course):
    instructor = client_of(app, enrol(site, course, Role.INSTRUCTOR))
    reply = upload(instructor, course, "student,visual_verbal\n1,3\n<b>,3\n2,high\n")
    assert reply.status_code == 400
    assert 'row 3: "<b>" is not one of your students. ils.csv, row 4: "high"' in text_of(reply)
    assert not rows(site, StyleScore)


@sqlite_only
def test_uploaded_scores_bring_a_model_only_where_they_can_be_predicted(app, site, tmp_path):
    scores = write_habits(tmp_path / "bundle", students=90)
    course = connected_course(site, tmp_path / "bundle")
    refresh(site)
    instructor = client_of(app, enrol(site, course, Role.INSTRUCTOR))
    assert upload(instructor, course, score_file(scores)).status_code == 303
    refresh(site)

    method = text_of(instructor.get(path(course, "method")))
    assert (method.count("passed the test"), method.count("did not beat shuffled")) == (1, 3)
    overview = text_of(instructor.get(path(course)))
    assert "Group 2" in overview
    assert "Items and questions in the course Visual 1 Verbal 1" in overview

    for deployment, basis in (rows(site, Deployment)[0], "model"), (None, "habits"):
        unlabelled = connected_course(site, tmp_path / "bundle", deployment=deployment)
        refresh(site)
        assert rows(site, StyleProfile, course_id=unlabelled.id)[0].readings[0][1] == basis


@sqlite_only
def test_a_large_platforms_classifiers_are_fitted_again_only_when_a_score_goes(
    app, site, tmp_path, monkeypatch
):
    fits = []
    monkeypatch.setattr(classifiers, "_MANY", 40)
    monkeypatch.setattr(classifiers, "serving_models", lambda sets, _: fits.append(sets) or {})
    scores = write_habits(tmp_path / "bundle", students=50)
    course = connected_course(site, tmp_path / "bundle")
    refresh(site)
    upload(client_of(app, enrol(site, course, Role.INSTRUCTOR)), course, score_file(scores))
    refresh(site)
    (selection,) = rows(site, StyleSelection)
    fits.clear()

    analyse_course(site, course.id)
    client_of(app, member(site, course, "2")).post(path(course, "mine/withdraw"))
    analyse_course(site, course.id)

    assert [len(labelled.labels) for (labelled,) in fits] == [48]
    assert rows(site, StyleSelection)[0].labels_digest == selection.labels_digest


def test_an_assistant_sees_only_their_own_group(app, site, course):
    own, other = member(site, course, "2"), member(site, course, "3")
    change(site, Membership, {"person_id": own.person_id}, groups=["a"])
    client = client_of(
        app, enrol(site, course, Role.ASSISTANT, groups=["a"], limited_to_groups=True)
    )
    assert [a.text for a in page_of(client.get(path(course))).select(".names a")] == ["Fictional 2"]
    assert (
        len(page_of(client.get(path(course, "method"))).select_one(".swarm").select("circle")) == 1
    )
    assert client.get(path(course, f"students/{own.person_id}")).status_code == 200
    assert client.get(path(course, f"students/{other.person_id}")).status_code == 404


@pytest.mark.parametrize("anonymous", [False, True])
def test_time_on_tagged_questions_counts_unless_practice_is_anonymous(
    site, course, clock, anonymous
):
    instructor = viewer_of(site, enrol(site, course, Role.INSTRUCTOR))
    save_practice_settings(site, instructor, PracticeSettings(anonymous=anonymous))
    fill_unshuffled(site, course, 1)
    change(site, Question, {"course_id": course.id}, focus="facts")
    student = viewer_of(site, member(site, course, "2"))
    session_id = start_session(site, student)
    clock.advance(minutes=1)
    answer(site, student, session_id, 1, {"choice": ["0"]})
    analyse_course(site, course.id)
    (run,) = rows(site, StyleRun)
    assert ("ques_facts" in run.measured) is not anonymous
    assert run.material["sensing_intuitive"] == [1, 1]


@sqlite_only
def test_a_course_in_use_is_analysed_daily_unless_switched_off(site, course, clock):
    make_course(site, features_off=["styles"])
    change(site, Course, {"id": course.id}, launched_at=site.now() + timedelta(hours=1))
    assert refresh(site) == 0
    clock.advance(days=1)
    assert refresh(site) == 1


def test_the_pushes_of_a_force_plot_meet_at_the_leaning():
    pushes = Push(("forum_visit",), 0.5, 0.9), Push(("forum_post",), -0.25, 0.9)
    plot = force(Reading("active_reflective", "habits", 0.25, 0, pushes))
    edges = [(part.left, part.left + part.width) for part in plot.segments]
    assert edges == [(place(-0.25), plot.result), (plot.result, place(0.5))]
