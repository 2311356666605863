from io import BytesIO

import pytest

from courselight.practice.questions.choices import TrueFalse
from courselight.roles import Role
from courselight.services.questions.saving import read_entries
from courselight.store.tables.images import Image
from courselight.store.tables.questions import Question, Topic
from courselight.store.tables.uploads import UploadChunk
from tests.support.clients import client_of, page_of, text_of
from tests.support.factories import enrol, make_course, rows
from tests.support.jobs import run_due_jobs
from tests.support.question_files import options, png, qti, rule, zipped
from tests.support.questions import revise_question

WEEK = "::Q1::The Sun is a star.{T}\n\n::Q2::Mars has rnigs.{F}\n\n::Why::Explain <i>tides</i>.{}"


class Author:
    def __init__(self, app, site):
        self.site, self.course = site, make_course(site)
        self.client = client_of(app, enrol(site, self.course, Role.DESIGNER))
        self.url = f"/courses/{self.course.id}/questions/files"

    def preview(self, content, name="week.gift"):
        content = content if isinstance(content, bytes) else content.encode()
        self.client.post(self.url, data={"file": (BytesIO(content), name)})
        return self._when_read()

    def confirm(self, **choices):
        form = page_of(self.client.get(self.url)).select_one("form[action$=confirm]")
        self.client.post(form["action"], data=choices)
        return self._when_read()

    def take(self, content, name="week.gift", **choices):
        self.preview(content, name)
        return self.confirm(**choices)

    def bank(self):
        with self.site.database.read() as session:
            return read_entries(session, self.course.id)

    def prompts(self):
        return [entry.content.prompt for entry in self.bank()]

    def _when_read(self):
        run_due_jobs(self.site, only=["read_question_upload"])
        return text_of(self.client.get(self.url))


@pytest.fixture
def author(app, site):
    return Author(app, site)


def test_the_preview_names_what_cannot_be_used_and_stores_nothing_yet(author, site):
    text = author.preview(WEEK)
    assert "New 2 Changed 0 Already here 0 Cannot be used 1" in text
    assert "a person has to mark. (1) Why: Explain tides" in text
    assert author.bank() == []
    assert "Imported. New: 2." in author.confirm(drafts="on")
    filed = [(one.topic, one.details.name, one.details.draft) for one in author.bank()]
    assert filed == [("week", "Q1", True), ("week", "Q2", True)]
    assert rows(site, UploadChunk) == []


def test_a_bad_file_stores_nothing(author, site):
    assert "week.gift is not UTF-8" in author.preview(WEEK.encode() + b"\xe9")
    assert rows(site, Question) == rows(site, Topic) == rows(site, UploadChunk) == []


def test_importing_again_updates_and_doubles_nothing(author, site):
    author.take(WEEK, drafts="on")
    assert "nothing to add or change" in author.preview(WEEK)
    text = author.preview(WEEK.replace("rnigs", "rings"), "week (1).gift")
    assert "Mars has rnigs. In the file: Mars has rings." in text
    author.confirm()
    assert author.prompts() == ["The Sun is a star.", "Mars has rings."]
    assert {(one.topic, one.details.draft) for one in author.bank()} == {("week", True)}
    assert sorted(one.version for one in rows(site, Question)) == [1, 2]


def test_an_edit_made_here_is_undone_only_on_request(author, site):
    author.take(WEEK)
    first = min(one.id for one in rows(site, Question))
    revise_question(site, author.course.id, first, TrueFalse(prompt="Mended", answer=True))
    assert "1 question is newer here" in author.preview(WEEK)
    author.confirm()
    assert author.prompts()[0] == "Mended"
    author.take(WEEK, undo="on")
    assert author.prompts()[0] == "The Sun is a star."


def test_an_export_carries_images_to_another_course_and_changes_nothing_in_its_own(
    app, author, site
):
    item = qti("multiple_choice_question", '<img src="a.png">', options("ab"), rule("a"))
    author.take(zipped({"quiz.xml": item, "a.png": png()}), "quiz.zip")
    author.take("[markdown]Is **this** bold?{T}")
    assert "Quiz (1)" in text_of(author.client.get(f"{author.url}/export"))
    file = author.client.get(f"{author.url}/export.xml").data
    assert "New 0 Changed 0 Already here 2" in author.preview(file, "questions.xml")
    other = Author(app, site)
    other.take(file, "questions.xml")
    assert other.bank()[0].content == author.bank()[0].content
    assert [image.data for image in rows(site, Image, course_id=other.course.id)] == [png()]
    (topic,) = rows(site, Topic, course_id=author.course.id, title="week")
    assert (
        b"multichoice" not in author.client.get(f"{author.url}/export.xml?topic={topic.key}").data
    )


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_the_template_can_be_uploaded_as_it_is(author, kind):
    template = author.client.get(f"{author.url}/template?as={kind}").data
    assert "New 8 Changed 0 Already here 0 Cannot be used 0" in author.preview(template)


def test_students_can_neither_export_nor_import(app, site, author):
    student = client_of(app, enrol(site, author.course, Role.STUDENT))
    assert student.get(f"{author.url}/export.xml").status_code == 403
    assert student.post(author.url).status_code == 403


def test_the_import_page_keeps_the_questions_tab_marked(app, site):
    author = Author(app, site)
    marked = page_of(author.client.get(author.url)).select("nav.tabs [aria-current]")
    assert [tab.text for tab in marked] == ["Questions"]
