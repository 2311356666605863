"""The question editor, as a browser without scripts uses it."""

from io import BytesIO

import pytest
from jinja2 import ChoiceLoader, DictLoader

from courselight.practice.questions.content import TYPE_NAMES, read_content
from courselight.practice.questions.details import Details, Material
from courselight.roles import Role
from courselight.services.questions.saving import Entry, read_entries, save_questions
from courselight.store.tables.questions import Question, QuestionVersion, Topic
from tests.support.clients import client_of, page_of, text_of
from tests.support.factories import enrol, make_course, rows
from tests.support.questions import (
    PICTURE,
    fill_topic,
    fill_with_each_type,
    make_image,
    make_question,
    one_of_each,
    revise_question,
)
from tests.support.site import sqlite_only


class Editor:
    def __init__(self, app, site):
        self.site, self.course = site, make_course(site, timezone="Europe/Berlin")
        self.client = client_of(app, enrol(site, self.course, Role.DESIGNER))
        self.root = f"/courses/{self.course.id}/questions/"

    def get(self, path=""):
        return self.client.get(f"{self.root}{path}")

    def post(self, path, **fields):
        return self.client.post(f"{self.root}{path}", data=fields)

    def press(self, page, do, **typed):
        """Sends the form on this page. A field's path is written with "__" for "-"."""
        form = page_of(page).find(id="editor")
        fields = fields_in(form) | {name.replace("__", "-"): text for name, text in typed.items()}
        return self.client.post(form["action"], data=fields | {"do": do})

    def entries(self):
        with self.site.database.read() as session:
            return read_entries(session, self.course.id)

    def listed(self, query):
        return [link.text for link in page_of(self.get(f"?{query}")).select(".bank-row a")]


def fields_in(form):
    fields = {area["name"]: area.text.removeprefix("\n") for area in form.select("textarea")}
    for control in form.select("input:not([type=file])"):
        if control["type"] not in ("checkbox", "radio") or control.has_attr("checked"):
            fields[control["name"]] = control.get("value", "")
    for select in form.select("select"):
        fields[select["name"]] = (select.select_one("[selected]") or select.option)["value"]
    return fields


@pytest.fixture
def editor(app, site):
    return Editor(app, site)


IMPORTED = [
    {
        "type": "multiple_choice",
        "prompt": "<html><p>One</p>\n<p>Two &amp; 3</p></html>",
        "options": [{"text": f"a\n\n{n}", "fraction": 0.3333333} for n in range(3)]
        + [{"text": "b"}],
    },
    {
        "type": "numeric",
        "prompt": "?",
        "answers": [{"low": -1e-7, "high": 1e22, "low_excluded": True}, {"fraction": 0.1428571}],
        "units": [{"name": "m"}],
        "decimal_comma": False,
    },
    {
        "type": "matching",
        "prompt": "?",
        "figure": PICTURE.figure(),
        "pairs": [{"right": "$x$", "at": (1.5, 2)}, {"right": "b", "at": (3, 4), "group": 2}],
    },
    {
        "type": "image_areas",
        "prompt": "?",
        "figure": PICTURE.figure(),
        "areas": [{"shapes": [{"kind": "polygon", "points": [(0, 0), (9.5, 0), (5, 5)]}]}],
    },
]


@sqlite_only
def test_opening_and_saving_any_question_changes_nothing(editor, site):
    details = Details(
        name="N", draft=True, focus="facts", materials=[Material(item="7", title="T")]
    )
    contents = [*one_of_each().values(), *map(read_content, IMPORTED)]
    saved = save_questions(site, editor.course.id, [Entry("T", one, details) for one in contents])
    before = editor.entries()
    for question in saved:
        assert editor.press(editor.get(question.id), "save").status_code == 303
        assert editor.get(f"{question.id}/versions/1").status_code == 200

    assert editor.entries() == before
    assert len(rows(site, QuestionVersion)) == len(contents)


@sqlite_only
def test_an_empty_form_of_any_type_says_what_is_missing(editor):
    for kind in TYPE_NAMES:
        refused = editor.press(editor.get(f"new/{kind}"), "save", prompt="Typed", new_topic="T")
        assert refused.status_code == 400
        assert page_of(refused).find(id="error").text, kind
    assert editor.entries() == []


def test_an_error_keeps_what_was_typed_and_a_double_click_adds_one_question(editor):
    typed = {"prompt": "2 + 2?", "options__0__text": "4", "options__2__text": "5", "name": "<b>"}
    refused = editor.press(editor.get("new/single_choice"), "save", new_topic="Sums", **typed)
    assert "Tick the correct option" in text_of(refused)
    for _ in range(2):
        assert editor.press(refused, "save", options__0__correct="on").status_code == 303

    [entry] = editor.entries()
    assert (entry.topic, entry.details.name, entry.content.prompt) == ("Sums", "<b>", "2 + 2?")
    assert [(one.text, one.fraction) for one in entry.content.options] == [("4", 1), ("5", 0)]


@sqlite_only
@pytest.mark.parametrize(
    ("typed", "fault"),
    [
        ({"answers__0__value": "1,500"}, "two ways"),
        ({"answers__0__value": "5..2"}, "lower end"),
        ({"answers__0__percent": "150"}, "too much"),
        ({"materials__0__url": "javascript:x"}, "Learning material 1: A link must begin"),
    ],
)
def test_a_doubtful_field_is_named(editor, site, typed, fault):
    question = fill_with_each_type(site, editor.course)["numeric"]
    assert (
        fault in page_of(editor.press(editor.get(question), "save", **typed)).find(id="error").text
    )


@sqlite_only
def test_gaps_are_written_in_the_text_and_renumbered_when_one_goes(editor):
    prompt = "A [[=cell]] has [[=46]] in its [[=nucleus|wall]]."
    page = editor.press(editor.get("new/gaps"), "remove gaps 0", prompt=prompt, new_topic="T")
    editor.press(page, "save", gaps__0__answers__0__tolerance="50%")

    question = editor.entries()[0].content
    assert question.prompt == "A  has [[1]] in its [[2]]."
    assert question.mark({"gaps": [{"text": "69"}, {"option": 0}]}) == 1


def test_a_question_with_an_undescribed_image_is_saved_only_as_a_draft(editor):
    upload = {"text_file": (BytesIO(make_image()), "shapes.png"), "new_topic": "Shapes"}
    page = editor.press(editor.get("new/true_false"), "refresh", answer="true", **upload)
    assert page_of(page).select_one("#preview img")["alt"] == "An image with no description"
    assert "Describe each image" in page_of(editor.press(page, "save")).find(id="error").text
    assert editor.entries() == []
    assert editor.press(page, "save", draft="on").status_code == 303


def test_an_image_goes_into_its_field_and_is_served_without_a_session(app, editor, site):
    [question] = fill_topic(site, editor.course, 1)
    refused = editor.press(
        editor.get(question), "save", prompt="Kept", text_file=(BytesIO(b"<svg/>"), "a.png")
    )
    assert "not an intact PNG" in text_of(refused)
    upload = {"text_file": (BytesIO(make_image()), "answer.png"), "image_into": "options-1-text"}
    page = editor.press(refused, "refresh", **upload)

    assert "Kept" in page_of(page).find(id="preview").text
    assert "answer.png" not in page.text
    image = app.test_client().get(page_of(page).select_one("#preview .option img")["src"])
    assert (image.data, image.mimetype) == (make_image(), "image/png")
    assert app.test_client().get(f"/images/{'0' * 64}").status_code == 404


def test_a_colleagues_change_is_not_overwritten_unnoticed_and_can_be_brought_back(editor, site):
    [question] = fill_topic(site, editor.course, 1)
    opened = editor.get(question)
    revise_question(site, editor.course.id, question, make_question("theirs"))

    warned = editor.press(opened, "save", prompt="Mine")
    assert "Someone has changed" in text_of(warned)
    assert editor.entries()[0].content.prompt == "Prompt theirs"
    editor.press(warned, "save")
    assert editor.entries()[0].content.prompt == "Mine"
    assert "Prompt theirs" in text_of(editor.get(f"{question}/versions/2"))
    editor.post(f"{question}/versions/2")
    assert (editor.entries()[0].content.prompt, rows(site, Question)[0].version) == (
        "Prompt theirs",
        4,
    )


def test_the_list_is_searched_filtered_and_paged(editor, site):
    fill_topic(site, editor.course, 60)
    fill_with_each_type(site, editor.course)
    save_questions(site, editor.course.id, [Entry("T", make_question(), Details(name="ÉTÉ 5%"))])
    fill_topic(site, make_course(site), 1, "glucose")

    assert [len(editor.listed(f"page={page}")) for page in (1, 2, 99, "x")] == [50, 20, 20, 50]
    assert editor.listed("words=GLUCOSE+plants") == editor.listed("type=gaps") != []
    assert editor.listed("words=été") == editor.listed("words=%25") == ["ÉTÉ 5%"]


def test_an_action_reaches_everything_found_and_no_other_course(editor, site):
    fill_topic(site, editor.course, 60)
    fill_with_each_type(site, editor.course)
    [foreign] = fill_topic(site, make_course(site), 1)
    editor.post("?type=single_choice", all_found="on", action="make_draft")
    editor.post("", question=foreign, action="make_draft")

    assert len(rows(site, Question, draft=True)) == 61
    assert "Select at least one" in text_of(editor.post("", action="remove"))


def test_a_release_is_set_in_the_courses_zone(editor, site):
    editor.post("topics", title="Cells", day="2040-07-01", time="09:30")
    assert rows(site, Topic)[0].released_at.isoformat() == "2040-07-01T07:30:00+00:00"
    assert page_of(editor.get("topics")).find("input", {"name": "time"})["value"] == "09:30"
    refused = editor.post("topics", title="Cells", day="2041-01-01")
    assert "already a topic" in text_of(refused)
    assert "2041-01-01" in refused.text


@sqlite_only
def test_other_areas_can_add_buttons_to_the_list(app, editor):
    extra = DictLoader({"questions/actions/extra.html": "<a>Another action</a>"})
    app.jinja_env.loader = ChoiceLoader([app.jinja_env.loader, extra])
    assert "Another action" in page_of(editor.get()).select_one(".page-header").text
