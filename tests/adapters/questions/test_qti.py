import pytest

from courselight.practice.markdown import render
from courselight.practice.questions.content import images_of
from tests.support.question_files import (
    marks,
    material,
    only,
    options,
    png,
    qti,
    reason,
    rule,
    zipped,
)

BLANKS = "fill_in_multiple_blanks_question"


def choice(prompt, rules=None):
    return qti("multiple_choice_question", prompt, options("ab"), rules or rule("a"))


def test_a_course_export_brings_its_images_formulas_and_shuffling(read):
    prompt = (
        '<img src="%24IMS-CC-FILEBASE%24/Uploaded%20Media/a.png?canvas_download=1">'
        '<img class="equation_image" src="https://x.test/equation_images/%255Csqrt%257B2%257D">'
    )
    files = {
        "non_cc_assessments/a.xml.qti": choice(prompt),
        "a/assessment_qti.xml": choice("The lesser copy"),
        "a/assessment_meta.xml": '<quiz identifier="a">'
        "<shuffle_answers>true</shuffle_answers></quiz>",
        "web_resources/Uploaded Media/a.png": png(),
    }
    file = read(zipped(files))
    content = only(file)
    assert images_of(content) == file.pictures.keys() != set()
    assert "<msqrt>" in render(content.prompt)
    assert content.shuffle


def test_an_image_that_could_be_either_of_two_is_not_guessed(read):
    files = {"q.xml": choice('<img src="a.png">'), "x/a.png": png(), "y/a.png": png("blue")}
    assert "a.png" in reason(read(zipped(files)))


def test_points_that_vary_by_answer_become_fractions(read):
    content = only(read(choice("Which?", rule("a", 10) + rule("b", 5))))
    assert [option.fraction for option in content.options] == [1, 0.5]


@pytest.mark.parametrize(("algorithm", "half_right"), [("", 0.5), ("AllOrNothing", 0)])
def test_several_answers_earn_shares_unless_the_item_says_otherwise(read, algorithm, half_right):
    responses = options("abc", cardinality="Multiple")
    item = qti("multiple_answers_question", "?", responses, rule("ab"), scoring_algorithm=algorithm)
    assert only(read(item)).mark({"options": [0]}) == half_right


def test_a_typed_asterisk_is_no_wildcard(read):
    item = qti("short_answer_question", "?", '<response_str ident="r"/>', rule(["a*b"]))
    assert marks(only(read(item)), "A*B", "axb") == [1, 0]


def test_blanks_named_by_numbers_keep_their_places(read):
    responses = options("x", "response_2") + options("y", "response_1")
    rules = rule("x", 50, "response_2", "Add") + rule("y", 50, "response_1", "Add")
    assert only(read(qti(BLANKS, "[2] then [1]", responses, rules))).prompt == "[[1]] then [[2]]"


def test_a_blank_is_marked_by_its_algorithm_or_skipped(read):
    def item(algorithm):
        responses = options(["red"], "response_c", attributes=f'scoring_algorithm="{algorithm}"')
        return read(qti(BLANKS, "It is [c]", responses, rule(["red"], ident="response_c")))

    assert marks(only(item("TextContainsAnswer")).gaps[0], "dark red", "rod") == [1, 0]
    assert "regular expression" in reason(item("TextRegex"))


def test_a_hot_spot_becomes_an_image_area(read):
    response = (
        f'<response_xy ident="r">{material("Where?")}<render_hotspot><material>'
        '<matimage uri="$IMS-CC-FILEBASE$/map"/></material><response_label rarea="rectangle">'
        "0.5,0.5,0.75,1</response_label></render_hotspot></response_xy>"
    )
    content = only(read(zipped({"q.xml": qti("hot_spot_question", "", response), "map": png()})))
    assert [content.mark({"points": [at]}) for at in ([149, 99], [151, 99])] == [1, 0]


def test_what_cannot_be_marked_alike_is_skipped(read):
    assert "survey" in reason(read(choice("Happy?", "<!-- none -->")))
    responses = options("xy", "response_a") + options("xy", "response_b")
    rules = rule("x", 80, "response_a", "Add") + rule("y", 20, "response_b", "Add")
    assert "cannot follow" in reason(read(qti("matching_question", "?", responses, rules)))
    whole = qti("matching_question", "?", responses, rules, scoring_algorithm="AllOrNothing")
    assert "every part" in reason(read(whole))
