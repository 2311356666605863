import pytest

from courselight.adapters.questions.question_file import FileQuestion
from courselight.practice.questions.choices import TrueFalse
from courselight.practice.questions.details import Details
from courselight.services.questions.importing.matches import Known, match, new_keys

SUN, MARS, IO = "The Sun is a star", "Mars has two small moons", "Io circles Jupiter"


def file(*named, topic="Week", universal=False):
    return [
        Known.in_file(
            FileQuestion(
                TrueFalse(prompt=prompt, answer=True),
                Details(name=name),
                topic,
                id=name if universal else "",
                id_is_universal=universal,
            )
        )
        for name, prompt in named
    ]


def replaced(first, second):
    """For each question of the second file, the prompt of the one that it stands for."""
    bank = [Known.in_bank(key, one.content) for one, key in new_keys(first, set()).items()]
    matched = match(second, bank)
    return [matched[one].content["prompt"] if one in matched else None for one in second]


@pytest.mark.parametrize("topic", ["Week", "Renamed"])
def test_a_name_finds_a_rewritten_question_among_untouched_ones(topic):
    second = file(("Q1", SUN), ("Q2", "Wholly new words"), topic=topic)
    assert replaced(file(("Q1", SUN), ("Q2", MARS)), second) == [SUN, MARS]


@pytest.mark.parametrize("topic", ["Week", "Next week"])
def test_other_questions_with_the_same_names_replace_nothing(topic):
    second = file(("Q1", "Cells have walls"), ("Q2", "DNA is a helix"), topic=topic)
    assert replaced(file(("Q1", SUN), ("Q2", MARS)), second) == [None, None]


def test_a_lone_corrected_question_finds_its_namesake():
    assert replaced(file(("Q1", SUN), ("Q2", MARS)), file(("Q2", "Reworded"))) == [MARS]


def test_a_question_put_in_front_does_not_shift_the_others():
    second = file(("Q1", IO), ("Q2", SUN), ("Q3", MARS))
    assert replaced(file(("Q1", SUN), ("Q2", MARS)), second) == [None, SUN, MARS]


def test_namesakes_are_told_apart_by_their_words():
    second = file(("Q", IO), ("Q", MARS + " indeed"), ("Q", SUN))
    assert replaced(file(("Q", SUN), ("Q", MARS)), second) == [None, MARS, SUN]


def test_identical_twins_stay_two():
    twins = [("", SUN), ("", SUN)]
    assert replaced(file(*twins), file(*twins, ("", SUN))) == [SUN, SUN, None]


def test_a_canvas_id_is_believed_in_any_quiz():
    first = file(("a", SUN), ("b", MARS), universal=True)
    second = file(("a", "New"), ("b", "Newer"), topic="Other", universal=True)
    assert replaced(first, second) == [SUN, MARS]
