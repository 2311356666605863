from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import select

from courselight.errors import InputError, NotFoundError
from courselight.services.questions.bank import list_topics
from courselight.services.questions.copying import copy_bank
from courselight.services.questions.saving import revise_question
from courselight.store.tables.questions import Question, QuestionVersion
from tests.support.factories import make_course
from tests.support.questions import fill_topic, make_question


def topics_of(site, course):
    with site.database.read() as session:
        return list_topics(session, course.id)


def prompts_of(site, course):
    versions = select(QuestionVersion).join(Question).filter_by(course_id=course.id)
    with site.database.read() as session:
        return [row.content["prompt"] for row in session.scalars(versions.order_by(Question.id))]


def copy(site, source, target):
    with site.database.write() as session:
        return copy_bank(site, session, source.id, target.id)


def test_questions_gather_under_their_topic_in_their_own_course(site):
    course = make_course(site)
    fill_topic(site, course, 2, "Cells")
    fill_topic(site, course, 0, "Atoms")
    fill_topic(site, course, 1, " Cells ")
    fill_topic(site, make_course(site), 4, "Cells")

    listed = [(topic.title, topic.question_count) for topic in topics_of(site, course)]
    assert listed == [("Cells", 3), ("Atoms", 0)]
    with pytest.raises(InputError, match="title"):
        fill_topic(site, course, 1, " ")


def test_a_revision_keeps_the_earlier_version_and_stays_in_its_course(site):
    course = make_course(site)
    [question] = fill_topic(site, course, 1)
    revise_question(site, course.id, question, make_question("revised"))

    assert sorted(prompts_of(site, course)) == ["Prompt Cells 1", "Prompt revised"]
    with pytest.raises(NotFoundError):
        revise_question(site, make_course(site).id, question, make_question())


def test_a_copy_has_the_same_keys_and_only_current_versions(site):
    source, target = make_course(site), make_course(site)
    first, _ = fill_topic(site, source, 2)
    revise_question(site, source.id, first, make_question("revised"))

    assert copy(site, source, target) == 2
    assert topics_of(site, target) == topics_of(site, source)
    assert prompts_of(site, target) == ["Prompt revised", "Prompt Cells 2"]


def test_copying_again_or_at_once_doubles_nothing(site):
    source, target = make_course(site), make_course(site)
    fill_topic(site, source, 3)
    with ThreadPoolExecutor() as pool:
        copied = list(pool.map(lambda _: copy(site, source, target), range(4)))

    assert sorted(copied) == [0, 0, 0, 3]
    assert topics_of(site, target) == topics_of(site, source)
