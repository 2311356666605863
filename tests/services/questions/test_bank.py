from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import delete, select

from courselight.errors import InputError
from courselight.practice.questions.details import Details, Material
from courselight.roles import Role
from courselight.services.questions.bank import list_topics, usable_questions
from courselight.services.questions.copying import copy_bank
from courselight.services.questions.images import find_picture
from courselight.services.questions.listing import Action, Search, file_questions
from courselight.services.questions.materials import study_links
from courselight.services.questions.saving import Change, Entry, read_entries, save_questions
from courselight.services.questions.topics import delete_topic, save_topic
from courselight.store.tables.activity import Item, Source
from courselight.store.tables.courses import Course
from courselight.store.tables.practice import Answer
from courselight.store.tables.questions import Question, QuestionVersion, Topic
from tests.support.factories import enrol, make_course, rows, stored, viewer_of
from tests.support.practising import answer_rightly, fill_unshuffled
from tests.support.questions import PICTURE, fill_topic, make_question, one_of_each, revise_question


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


def test_a_revision_keeps_the_earlier_version(site):
    course = make_course(site)
    [question] = fill_topic(site, course, 1)
    revise_question(site, course.id, question, make_question("revised"))

    assert sorted(prompts_of(site, course)) == ["Prompt Cells 1", "Prompt revised"]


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


def usable(site, course, **options):
    wanted = usable_questions(course.id, site.now(), **options)
    with site.database.read() as session:
        return sorted(session.scalars(select(Question.key).join(Topic).where(wanted)))


def entry(key, topic="Cells", content=None, **details):
    return Entry(topic, content or make_question(key), Details(**details), key)


def changes(site, course, *entries):
    return [saved.change for saved in save_questions(site, course.id, entries)]


def test_students_get_no_draft_removed_unreleased_or_exam_question(site, clock):
    course = make_course(site)
    author = viewer_of(site, enrol(site, course, Role.DESIGNER))
    entries = [entry("gone"), entry("open"), entry("draft", draft=True), entry("later", "Atoms")]
    gone, *_ = save_questions(site, course.id, [*entries, entry("exam", exam_only=True)])
    file_questions(site, author, [gone.id], Action.REMOVE)
    save_topic(
        site, author, topics_of(site, course)[1].key, "Atoms", site.now() + timedelta(days=1)
    )

    assert usable(site, course) == ["open"]
    assert usable(site, course, exam=True) == ["exam", "open"]
    clock.advance(days=1)
    assert usable(site, course) == ["later", "open"]


def test_saving_again_makes_a_version_only_where_the_content_changed(site):
    course = make_course(site)
    first = [Entry("Mixed", content, key=key) for key, content in one_of_each().items()]
    assert set(changes(site, course, *first, entry("a"), entry("b"))) == {Change.ADDED}
    assert set(changes(site, course, *first)) == {Change.NONE}

    again = entry("a", content=make_question("new")), entry("b", "Atoms", name="B")
    assert changes(site, course, *again) == [Change.REVISED, Change.REFILED]
    assert (len(rows(site, Question)), len(rows(site, QuestionVersion))) == (11, 12)


def test_saving_again_leaves_the_details_that_it_does_not_name(site):
    course = make_course(site)
    changes(site, course, entry("a", name="Old", exam_only=True, focus="facts"))
    changes(site, course, entry("a", name="New"))
    with site.database.read() as session:
        [saved] = read_entries(session, course.id)
    assert dict(saved.details) == dict(Details(name="New", exam_only=True, focus="facts"))


def test_a_batch_with_a_repeated_key_saves_nothing(site):
    with pytest.raises(InputError, match="key “a”"):
        changes(site, make_course(site), entry("b"), entry("a"), entry("a"))
    assert rows(site, Question) == rows(site, Topic) == []


def test_answers_outlive_their_question_and_its_topic(site):
    course = make_course(site)
    author = viewer_of(site, enrol(site, course, Role.INSTRUCTOR))
    questions = fill_unshuffled(site, course, 2)
    answer_rightly(site, enrol(site, course), 2)
    [cells] = topics_of(site, course)
    with pytest.raises(InputError, match="Move or remove"):
        delete_topic(site, author, cells.key)
    file_questions(site, author, questions, Action.REMOVE)
    save_topic(site, author, None, "Atoms", None)
    delete_topic(site, author, cells.key)

    assert (usable(site, course), len(rows(site, Answer))) == ([], 2)
    file_questions(site, author, Search(state="removed"), Action.RESTORE)
    assert len(usable(site, course)) == 2


def test_a_copy_keeps_details_and_images_when_the_original_is_deleted(site):
    source, target = make_course(site), make_course(site)
    link = Material(url="https://example.org")
    original = entry("a", name="A", draft=True, exam_only=True, materials=[link])
    save_questions(site, source.id, [original], [PICTURE, PICTURE])
    copy(site, source, target)
    copy(site, source, target)
    with site.database.write() as session:
        session.execute(delete(Course).filter_by(id=source.id))
        [copied] = read_entries(session, target.id)

    assert copied.details.model_dump() == original.details.model_dump()
    assert find_picture(site, PICTURE.name) == PICTURE


def test_material_follows_a_copied_item_by_its_title_and_leaves_out_hidden_ones(site):
    course = make_course(site)
    source = stored(site, Source(course_id=course.id, kind="bundle", settings={}))
    for item, title, visible in [("7", "Slides", True), ("8", "Solutions", False)]:
        columns = {"title": title, "url": f"https://lms.example/{item}", "visible": visible}
        stored(site, Item(course_id=course.id, source_id=source.id, item=item, **columns))
    linked = [{"item": "1", "title": "Slides"}, {"item": "8"}, {"url": "https://example.org"}]

    assert [(link.title, link.url) for link in study_links(site, course.id, linked)] == [
        ("Slides", "https://lms.example/7"),
        ("https://example.org", "https://example.org"),
    ]
