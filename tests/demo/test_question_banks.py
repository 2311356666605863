import pytest

from courselight.demo.question_banks import SAMPLE_BANK, pictures_in, read_bank
from courselight.demo.subjects import SUBJECTS
from courselight.practice.questions.content import TYPE_NAMES


@pytest.mark.parametrize("name", [SAMPLE_BANK, *(subject.series for subject in SUBJECTS)])
def test_every_question_is_different_and_explained(name):
    questions = [question for topic in read_bank(name).values() for question in topic]
    assert len({question.prompt for question in questions}) == len(questions) >= 12
    assert all(question.explanation for question in questions)


def test_sample_questions_say_that_they_are_samples():
    assert {title.partition(":")[0] for title in read_bank(SAMPLE_BANK)} == {"Sample questions"}


def test_the_demo_shows_every_type_and_has_its_images():
    questions = [one for topic in read_bank("biology").values() for one in topic]
    assert {question.type for question in questions} == set(TYPE_NAMES)
    figures = {question.figure.image for question in questions if question.type == "image_areas"}
    assert {picture.reference for picture in pictures_in(questions)} == figures
