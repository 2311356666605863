import pytest

from courselight.demo.question_banks import SAMPLE_BANK, read_bank
from courselight.demo.subjects import SUBJECTS


@pytest.mark.parametrize("name", [SAMPLE_BANK, *(subject.series for subject in SUBJECTS)])
def test_every_question_is_different_and_explained(name):
    questions = [question for topic in read_bank(name).values() for question in topic]
    assert len({question.prompt for question in questions}) == len(questions) >= 12
    assert all(question.explanation for question in questions)


def test_sample_questions_say_that_they_are_samples():
    assert {title.partition(":")[0] for title in read_bank(SAMPLE_BANK)} == {"Sample questions"}
