from datetime import timedelta
from random import Random

import pytest
from sqlalchemy import update

from courselight.analytics.search import features
from courselight.errors import NotAllowedError
from courselight.practice.questions.choices import TrueFalse
from courselight.services.question_search.asking import ask
from courselight.services.questions.saving import add_questions
from courselight.store.tables.courses import Membership
from courselight.store.tables.questions import Question, Topic
from tests.support.clients import client_of, page_of, text_of
from tests.support.factories import enrol, make_course, make_deployment, stored, viewer_of
from tests.support.jobs import queue_job, run_due_jobs
from tests.support.questions import fill_with_each_type, make_question, one_of_each, revise_question
from tests.support.quizzes import Classroom
from tests.support.site import sqlite_only

TABLE_4 = [
    "conflict algorithm QuickXPlain",
    "FastDiag algorithm time complexity",
    "FastDiag algorithm space complexity",
    "hitting set search tree breadth first minimal cardinality",
    "hitting set conflict symmetry",
    "minimal cardinality diagnosis search",
]


@pytest.fixture
def course(site):
    return make_course(site)


@pytest.fixture
def student(site, course):
    return enrol(site, course)


def add(site, course, *prompts):
    contents = [TrueFalse(prompt=prompt, answer=True) for prompt in prompts]
    return add_questions(site, course.id, "Topic", contents)


def found(site, member, query, **options):
    matches = ask(site, viewer_of(site, member), query, **options).matches
    return [match.content.prompt for match in matches]


def test_the_papers_table_4_gives_q6_at_two_thirds(site, course, student):
    add(site, course, *TABLE_4)
    query = "Which diagnosis approach does support minimal cardinality?"
    matches = ask(site, viewer_of(site, student), query).matches
    assert [(match.content.prompt, match.similarity) for match in matches] == [
        (TABLE_4[5], pytest.approx(2 * 3 / 9)),
        (TABLE_4[3], pytest.approx(2 * 2 / 13)),
    ]


def test_the_database_ranks_exactly_as_formula_8_does(site, course, student):
    random, words = Random(0), [f"w{number}" for number in range(25)]
    prompts = [" ".join(random.choices(words, k=random.randint(1, 9))) for _ in range(50)]
    add(site, course, *prompts)
    for _ in range(10):
        query = " ".join(random.choices(words, k=random.randint(1, 6)))
        asked, others = set(features(query)), [set(features(prompt)) for prompt in prompts]
        expected = [2 * len(asked & one) / (len(asked) + len(one)) for one in others if asked & one]
        matches = ask(site, viewer_of(site, student), query).matches
        assert [one.similarity for one in matches] == pytest.approx(sorted(expected)[::-1][:8])


@sqlite_only
def test_the_right_answer_and_then_the_explanation_find_a_question(site, course, student):
    explained = make_question(prompt="Second", explanation="Ribosomes make proteins.")
    options = [{"text": "The *ribosome*", "fraction": 1}, {"text": "The lysosome"}]
    add_questions(site, course.id, "T", [explained, make_question(prompt="First", options=options)])
    assert found(site, student, "RIBOSOMES") == ["First", "Second"]
    assert found(site, student, "lysosome") == []


@pytest.mark.parametrize("hidden", ["draft", "exam_only", "removed_at", "released_at"])
def test_a_question_withheld_after_it_was_indexed_is_never_found(site, course, student, hidden):
    add(site, course, "Osmosis moves water")
    assert found(site, student, "osmosis")
    table = Topic if hidden == "released_at" else Question
    value = site.now() + timedelta(days=1) if hidden.endswith("_at") else True
    with site.database.write() as session:
        session.execute(update(table).values({hidden: value}))
    assert found(site, student, "osmosis") == []


def test_an_edited_question_is_found_by_its_new_words_alone(site, course, student):
    (question,) = add(site, course, "Osmosis")
    assert found(site, student, "osmosis")
    revise_question(site, course.id, question, TrueFalse(prompt="Diffusion", answer=True))
    assert (found(site, student, "osmosis"), found(site, student, "diffusion")) == (
        [],
        ["Diffusion"],
    )


def test_a_large_import_is_indexed_by_a_job_and_the_page_says_so(app, site, course, student):
    add(site, course, *(f"Item number{number}" for number in range(200)))
    page = client_of(app, student).get(f"/courses/{course.id}/practice/ask?q=number199")
    assert "cannot be found yet" in text_of(page)
    queue_job(site, "queue_indexing")
    run_due_jobs(site, only=["queue_indexing", "index_questions"])
    assert ask(site, viewer_of(site, student), "number199").complete
    assert found(site, student, "number199") == ["Item number199"]


def test_asking_everywhere_covers_only_ones_own_running_courses_with_practice(site):
    deployment, now = make_deployment(site), site.now()
    student = enrol(site, make_course(site, deployment))
    cases = {
        "own": ({}, {}),
        "left": ({}, {"left_at": now}),
        "off": ({"features_off": ["practice"]}, {}),
        "ended": ({"ends_at": now}, {}),
        "coming": ({"starts_at": now + timedelta(days=1)}, {}),
        "foreign": ({}, None),
    }
    for name, (columns, member) in cases.items():
        other = make_course(site, deployment, **columns)
        add(site, other, f"Osmosis {name}")
        if member is not None:
            whose = {"course_id": other.id, "person_id": student.person_id}
            stored(site, Membership(**whose, role=student.role, **member))
    assert found(site, student, "osmosis") == []
    assert found(site, student, "osmosis", everywhere=True) == ["Osmosis own"]


@sqlite_only
def test_the_page_shows_the_answer_and_explanation_without_wrong_options(
    app, site, course, student
):
    add_questions(site, course.id, "Cells", [make_question("osmosis")])
    client, path = client_of(app, student), f"/courses/{course.id}/practice/ask"
    text = text_of(client.get(path, query_string={"q": "<b>osmosis</b> 100% '_"}))
    assert "Alpha Correct answer Because of osmosis" in text
    assert "Beta" not in text
    assert "No question comes near" in text_of(client.get(path, query_string={"q": "what is it?"}))
    refused = client.get(path, query_string={"q": "x" * 301})
    assert (refused.status_code, "at most 300" in refused.text) == (400, True)


@sqlite_only
@pytest.mark.parametrize("half", [slice(5), slice(5, None)])
def test_every_type_of_question_is_shown_with_its_answer(app, site, course, student, half):
    hidden = list(fill_with_each_type(site, course).values())[half]
    with site.database.write() as session:
        session.execute(update(Question).where(Question.id.in_(hidden)).values(draft=True))
    page = page_of(client_of(app, student).get(f"/courses/{course.id}/practice/ask?q=explanation"))
    cards = page.select(".matches > li")
    assert len(cards) == len(one_of_each()) - len(hidden)
    assert all(card.select(".success, svg") and not card.select("input") for card in cards)


@sqlite_only
def test_a_question_chosen_for_an_exam_is_not_found_until_the_exam_closes(
    site, course, student, clock
):
    room = Classroom(site, course)
    room.exam(question_keys=room.stock(1), closes_at=clock() + timedelta(days=1))
    assert not found(site, student, "prompt cells")
    clock.advance(days=2)
    assert found(site, student, "prompt cells")


def test_a_running_exam_cannot_be_looked_up_even_from_another_course(site, course, student):
    room = Classroom(site, make_course(site, deployment_id=course.deployment_id))
    exam = room.exam(question_keys=room.stock(2)[:1])
    whose = {"course_id": room.course.id, "person_id": student.person_id}
    sitter = stored(site, Membership(**whose, role=student.role))
    assert found(site, student, "cells", everywhere=True)
    room.sit(viewer_of(site, sitter), exam, finish=False)
    assert not found(site, student, "cells", everywhere=True)
    with pytest.raises(NotAllowedError):
        found(site, sitter, "cells")
