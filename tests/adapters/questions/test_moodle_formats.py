from base64 import b64encode

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from courselight.adapters.questions.reading import read_question_file
from courselight.adapters.questions.wording import Extras, Wording
from courselight.practice.markdown import from_html, render, to_plain
from courselight.practice.questions.content import images_of
from tests.support.question_files import marks, moodle, only, png, reason

WORD = '<answer fraction="100"><text>yes</text></answer>'


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(
    st.text("a1é ,.;:?!'()%/=+-_*", min_size=1, max_size=6), st.sampled_from(["%s", "<p>%s</p>"])
)
def test_ordinary_words_are_stored_as_the_cleaner_would(words, around):
    assert Wording(Extras({}))(around % words) == from_html(around % words)


def test_html_is_cleaned(read):
    prompt = '<b onclick="x()">Hi</b><script>x()</script><a href="javascript:x()">there</a>'
    stored = only(read(moodle("shortanswer", prompt, WORD))).prompt
    assert "x()" not in stored
    assert to_plain(stored) == "Hithere"


@pytest.mark.parametrize("formula", [r"\(a<b\)", r"\[a<br>&lt; b\]", r"$$<span>a</span> &lt; b$$"])
def test_a_formula_survives_what_editors_put_into_it(read, formula):
    shown = render(only(read(moodle("shortanswer", f"<p>Is {formula} so?</p>", WORD))).prompt)
    assert "<mi>a</mi><mo>&lt;</mo><mi>b</mi>" in shown


def test_images_come_from_attached_files_and_data_addresses(read):
    attached = f'<file name="é 1.png" encoding="base64">{b64encode(png()).decode()}</file>'
    inline = b64encode(png("blue")).decode()
    prompt = f'<img src="@@PLUGINFILE@@/%C3%A9%201.png?time=1"><img src="data:image/png,{inline}">'
    file = read(moodle("shortanswer", prompt, WORD, attached))
    assert images_of(only(file)) == file.pictures.keys()
    assert len(file.pictures) == 2


def test_an_image_without_a_description_is_imported_with_a_note(read):
    def notes(alt):
        image = f'<img src="data:image/png;base64,{b64encode(png()).decode()}" alt="{alt}">'
        file = read(moodle("shortanswer", image, WORD))
        assert only(file)
        return "".join(file.notes)

    assert "no description" in notes(" ")
    assert notes("A red box") == ""


def test_a_missing_image_stops_a_question_unless_it_is_in_the_feedback(read):
    image = '<img src="@@PLUGINFILE@@/gone.png">'
    assert "gone.png" in reason(read(moodle("shortanswer", image, WORD)))
    feedback = f"<generalfeedback><text><![CDATA[See {image}]]></text></generalfeedback>"
    file = read(moodle("shortanswer", "Well?", WORD + feedback))
    assert to_plain(only(file).explanation) == "See"
    assert list(file.notes.values()) == [["Q"]]


@pytest.mark.parametrize(("grading", "without_unit"), [(0, 0.5), (1, 0.4), (2, 0.3)])
def test_a_missing_unit_costs_what_it_does_in_moodle(read, grading, without_unit):
    rest = (
        '<answer fraction="100"><text>5</text></answer>'
        '<answer fraction="50"><text>6</text></answer>'
        "<units><unit><unit_name>m</unit_name></unit></units><unitpenalty>0.2</unitpenalty>"
        f"<unitgradingtype>{grading}</unitgradingtype>"
    )
    assert marks(only(read(moodle("numerical", "Far?", rest))), "6 m", "6") == [0.5, without_unit]


def test_a_gap_may_hold_escaped_signs(read):
    gap = only(read(moodle("cloze", r"{1:SAC:=C\#~%50%a\}&#126;b#Close}"))).gaps[0]
    assert marks(gap, "C#", "c#", "a}~b") == [1, 0, 0.5]


@pytest.mark.parametrize(
    ("category", "topic"),
    [
        ("$course$/top/Default for BIO/Cells/In//out", "Cells / In/out"),
        ("$course$/top/Default for BIO", "BIO"),
        ("$course$/top", "bank"),
    ],
)
def test_a_category_becomes_a_topic(read, category, topic):
    assert read(f"$CATEGORY: {category}\nSo?{{T}}").questions[0].topic == topic


def test_gift_keeps_code_and_latex_as_typed(read):
    content = only(read(r"Is List<String> \(a \neq \frac\{1\}\{2\}\)? {=a\=b ~2*3*4}"))
    assert "List&lt;String&gt;" in render(content.prompt)
    assert "<mo>≠</mo><mfrac>" in render(content.prompt)
    assert [to_plain(option.text) for option in content.options] == ["a=b", "2*3*4"]


def test_three_rounded_thirds_are_full_marks(read):
    content = only(read("Which?{~%33.33%a ~%33.33%b ~%33.33%c ~%-100%d}"))
    assert content.mark({"options": [0, 1, 2]}) == 1


@pytest.mark.parametrize(
    ("gift", "cause"),
    [
        ("One?{T}\nTwo?{F}", "empty line between"),
        ("Sum?{\n=4\n~2+2=5\n}", "another right answer"),
        ("Which?{=a =%50%b ~c}", "both"),
        ("Many?{#1,500}", "thousands"),
        ("Many?{#some}", "where a number should"),
        ("Which?{~a ~b}", "full marks"),
        ("Which?{=a ~%150%b}", "more than 100%"),
        ("::Name::{T}", "no question text"),
    ],
)
def test_a_doubtful_gift_question_is_skipped_with_the_cause(read, gift, cause):
    assert cause in reason(read(gift))


def test_aiken_reads_on_after_a_faulty_question(read):
    file = read(
        "First?\nA) a\nB) b\nE. coli is\nwhat?\na. x\nb. y\nAnswer: b\nThird?\nA) a\nANSWER: C"
    )
    (content,) = (question.content for question in file.questions)
    assert to_plain(content.prompt) == "E. coli is what?"
    assert [option.fraction for option in content.options] == [0, 1]
    assert [(one.name, one.place) for one in file.skipped] == [
        ("First?", "line 1"),
        ("Third?", "line 9"),
    ]


@pytest.mark.parametrize(
    ("name", "topic"),
    [
        ("Week 1.2.gift", "Week 1.2"),
        ("Ch. 3 Cells.GIFT.txt", "Ch. 3 Cells"),
        (".txt", "Imported questions"),
    ],
)
def test_questions_without_a_topic_take_the_whole_name_of_their_file(tmp_path, name, topic):
    (file := tmp_path / "upload").write_text("Cells divide.{T}")
    assert read_question_file(file, name).questions[0].topic == topic
