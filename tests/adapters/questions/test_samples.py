"""Every question file in `../shared/samples`, against the counts that come with it."""

from collections import Counter

import pytest

from courselight.adapters.questions.reading import read_question_file
from courselight.errors import InputError
from courselight.practice.markdown import render
from courselight.practice.questions.content import images_of
from tests.support.question_files import marks

ESSAY, TEXT, FORMULA = "an essay", "asks for no answer", "calculated"
ONE, SOME, TRUTH, WORDS = "single_choice", "multiple_choice", "true_false", "short_answer"
NUMBER, GAPS, PAIRS, ORDER = "numeric", "gaps", "matching", "sequencing"
# The source's count of questions, and then how many come as each type or stay for each reason.
SAMPLES = {
    "moodle/questions/bank.xml": (16, {
        ONE: 2, SOME: 1, TRUTH: 1, WORDS: 1, NUMBER: 2, PAIRS: 2, GAPS: 3, ORDER: 1,
        "image_areas": 1, ESSAY: 1, TEXT: 1,
    }),
    "moodle/questions/bank.gift.txt": (16, {
        ONE: 1, SOME: 1, TRUTH: 1, WORDS: 1, NUMBER: 2, PAIRS: 1, ORDER: 1, ESSAY: 1, TEXT: 1,
        "only its name": 5, "“a cell.png” is not in the file": 1,
    }),
    "moodle/questions/bank.aiken.txt": (2, {ONE: 2}),
    "public/aiken/questions.txt": (2, {ONE: 2}),
    "public/gift/course_fr_markdown.gift": (3, {ESSAY: 3}),
    "public/gift/escapeAll.gift": (1, {ONE: 1}),
    "public/gift/matching1.gift": (2, {PAIRS: 2}),
    "public/gift/moodle_examples.gift": (43, {
        PAIRS: 3, ONE: 16, SOME: 2, NUMBER: 8, WORDS: 9, TRUTH: 5,
    }),
    "public/gift/multipleAnswersFloat.gift": (1, {SOME: 1}),
    "public/gift/newlineAndLaTeX.gift": (1, {ESSAY: 1}),
    "public/gift/numerical1.gift": (10, {NUMBER: 10}),
    "public/gift/options1.gift": (14, {ONE: 6, SOME: 2, NUMBER: 1, WORDS: 4, TRUTH: 1}),
    "public/moodlexml/amc_bank_fr.xml": (13, {
        ONE: 4, NUMBER: 4, FORMULA: 2, TEXT: 1, ESSAY: 1, "dessin.svg": 1,
    }),
    "public/moodlexml/cloze_all_types.xml": (1, {GAPS: 1}),
    "public/moodlexml/error_invalid_grades.xml": (1, {"add up to full marks": 1}),
    "public/moodlexml/heat_fr_P01.xml": (24, {GAPS: 24}),
    "public/moodlexml/heat_fr_Q05.xml": (9, {GAPS: 9}),
    "public/moodlexml/multianswer.xml": (1, {GAPS: 1}),
    "public/moodlexml/multichoice.xml": (1, {"a recording": 1}),
    "public/moodlexml/nested_categories_with_questions.xml": (5, {TRUTH: 4, ESSAY: 1}),
    "public/moodlexml/old_format_file.xml": (2, {TRUTH: 2}),
    "public/moodlexml/type_match.xml": (1, {PAIRS: 1}),
    "public/moodlexml/type_numerical.xml": (1, {NUMBER: 1}),
    "public/moodlexml/type_shortanswer.xml": (1, {WORDS: 1}),
    "public/moodlexml/type_truefalse.xml": (1, {TRUTH: 1}),
    "public/qti/all_canvas_simple.xml": (10, {
        ONE: 1, TRUTH: 1, WORDS: 1, GAPS: 2, SOME: 1, NUMBER: 1, FORMULA: 1, ESSAY: 1,
        "an empty side": 1,
    }),
    "public/qti/canvas_all_types_cartridge.zip": (10, {
        ONE: 1, TRUTH: 1, SOME: 1, GAPS: 1, PAIRS: 1, NUMBER: 1, FORMULA: 1, ESSAY: 2, TEXT: 1,
    }),
    "public/qti/canvas_classic_quiz.zip": (4, {ONE: 1, SOME: 1, TRUTH: 1, ESSAY: 1}),
    "public/qti/canvas_two_quizzes.zip": (2, {ESSAY: 2}),
    "public/qti/canvas_with_banks.zip": (8, {
        ONE: 1, SOME: 1, TRUTH: 2, ESSAY: 2, TEXT: 1, "a copy": 1,
    }),
    "public/qti/feedback.xml": (3, {TRUTH: 2, ESSAY: 1}),
    "public/qti/generic_with_images.zip": (3, {TRUTH: 1, ONE: 1, SOME: 1}),
    "public/qti/mathml_numeric.xml": (2, {NUMBER: 2}),
    "public/qti/newquiz_bank_entry.zip": (1, {"a bank that is not in the file": 1}),
    "public/qti/newquiz_categorization.xml": (1, {GAPS: 1}),
    "public/qti/newquiz_nq_multiple_fib_answer_types.xml": (1, {GAPS: 1}),
    "public/qti/newquiz_numeric_margin_error_percent.xml": (1, {NUMBER: 1}),
    "public/qti/newquiz_ordering.xml": (1, {ORDER: 1}),
    "public/qti/newquiz_stimulus_with_child_item.xml": (2, {ONE: 1, TEXT: 1}),
}  # fmt: skip
NOT_UTF8 = "public/gift/cp1252.gift"


@pytest.fixture
def sample(shared):
    return lambda name: read_question_file(shared / "samples" / name, name)


@pytest.fixture
def bank(sample):
    return {one.details.name: one.content for one in sample("moodle/questions/bank.xml").questions}


def test_no_sample_is_overlooked(shared):
    root = shared / "samples"
    folders = {name.rpartition("/")[0] for name in SAMPLES}
    found = {f"{folder}/{path.name}" for folder in folders for path in (root / folder).iterdir()}
    assert found == {*SAMPLES, NOT_UTF8}


@pytest.mark.parametrize("name", SAMPLES)
def test_each_question_is_imported_or_named_with_its_reason(sample, name):
    total, expected = SAMPLES[name]
    file = sample(name)
    fates = Counter(question.content.type for question in file.questions)
    for skipped in file.skipped:
        assert skipped.name
        fates[next((key for key in expected if key in skipped.reason), skipped.reason)] += 1
    assert (fates.total(), fates) == (total, expected)
    for question in file.questions:
        assert images_of(question.content) <= file.pictures.keys()


def test_a_windows_file_is_refused_with_the_cause_and_read_once_saved_as_utf8(shared, sample, read):
    with pytest.raises(InputError, match="not UTF-8"):
        sample(NOT_UTF8)
    file = read((shared / "samples" / NOT_UTF8).read_text("cp1252"))
    assert len(file.questions) + len(file.skipped) == 3


def test_moodles_typed_answers_are_marked_as_there(bank):
    assert marks(bank["Short answer"], "dna", "deoxyribonucleic acid", "nucleic acid") == [
        1,
        1,
        0.5,
    ]
    assert marks(bank["Numerical"], "46", "23", "45") == [1, 0.5, 0]
    assert marks(bank["Numerical with units"], "20.4", "0.02 mm", "21 µm") == [1, 1, 0]


def test_moodles_choices_and_gaps_are_marked_as_there(bank):
    assert bank["MC multi"].mark({"options": [0, 1, 2]}) == 0.5
    assert bank["MC with image"].mark({"option": 1}) == pytest.approx(1 / 3)
    assert bank["TF"].mark({"answer": False}) == 1
    given = [{"option": 0}, {"text": "sugar"}, {"text": "7"}, {"options": [0, 1, 2]}]
    assert bank["Cloze"].mark({"gaps": given}) == (1 + 2 * 0.5 + 0 + 0.5) / 5
    assert [one.text for one in bank["Gap select"].gaps[1].options] == ["nucleus", "vacuole"]
    assert bank["Ordering"].mark({"order": [1, 2, 3, 0]}) == pytest.approx(2 / 3)
    points = [[200, 130], [0, 0], [110, 100]]  # cytoplasm, mitochondrion and nucleus
    assert bank["Drag markers"].mark({"points": points}) == pytest.approx(2 / 3)


def test_gift_and_xml_of_one_bank_give_the_same_questions(sample, bank):
    for question in sample("moodle/questions/bank.gift.txt").questions:
        if question.details.name not in ("Numerical with units", "Ordering"):  # GIFT has less
            assert question.content == bank[question.details.name]


def test_canvas_answers_are_marked_as_there(sample):
    file = sample("public/qti/all_canvas_simple.xml")
    quiz = {question.details.name: question.content for question in file.questions}
    assert [one.fraction for one in quiz["Question 1"].options] == [1, 0, 0, 0]
    assert quiz["Question 4"].mark({"gaps": [{"text": "multiple"}, {"text": "no"}]}) == 0.5
    assert quiz["Question 5"].mark({"options": [0, 1, 3]}) == pytest.approx(1 / 3)
    assert marks(quiz["Question 8"], "41.5", "42.5", "42.6") == [1, 1, 0]


def test_maths_survives(sample, bank):
    assert "<math" in render(bank["Numerical with units"].prompt)
    assert "<mroot>" in render(sample("public/qti/mathml_numeric.xml").questions[1].content.prompt)
    heat = sample("public/moodlexml/heat_fr_P01.xml").questions[0].content
    assert "θ" in render(heat.prompt)
    assert "$" not in render(heat.prompt)
    assert marks(heat.gaps[2], "-52.4", "-53") == [1, 0]
